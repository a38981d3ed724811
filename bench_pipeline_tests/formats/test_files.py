from bench_pipeline.formats.files import files_in
from bench_pipeline_tests.formats.writing import write


def test_a_folder_gives_its_data_and_not_its_licence(tmp_path):
    for name in ("LICENSE", "LICENSE-MIT.txt", "README.md", "licensed-drugs.ris", "zinc.ris"):
        write(tmp_path, "x", name)
    names = [path.name for path in files_in([tmp_path], "gold")]
    assert names == ["licensed-drugs.ris", "zinc.ris"]
