"""MeSH subheadings, by the two letters that Ovid writes after a heading."""

from bench_pipeline.strategies.tree import Change, Unreadable

_LISTED = """ab abnormalities; ad administration and dosage; ae adverse effects; ag agonists;
aa analogs and derivatives; an analysis; ah anatomy and histology; ai antagonists and inhibitors;
bi biosynthesis; bl blood; bs blood supply; cf cerebrospinal fluid; cs chemical synthesis;
ci chemically induced; ch chemistry; cl classification; co complications; cn congenital;
cy cytology; df deficiency; di diagnosis; dg diagnostic imaging; dh diet therapy; de drug effects;
dt drug therapy; ec economics; ed education; em embryology; en enzymology; ep epidemiology;
es ethics; eh ethnology; et etiology; ge genetics; gd growth and development; hi history;
im immunology; in injuries; ir innervation; is instrumentation; ip isolation and purification;
lj legislation and jurisprudence; me metabolism; mt methods; mi microbiology; mo mortality;
nu nursing; og organization and administration; ps parasitology; py pathogenicity; pa pathology;
pk pharmacokinetics; pd pharmacology; ph physiology; pp physiopathology; po poisoning;
pc prevention and control; px psychology; re radiation effects; rt radiotherapy;
rh rehabilitation; sc secondary; st standards; sn statistics and numerical data;
sd supply and distribution; su surgery; tu therapeutic use; th therapy; to toxicity;
tm transmission; tr transplantation; td trends; ul ultrastructure; ur urine; ve veterinary;
vi virology"""
_NAMES = dict(entry.strip().split(" ", 1) for entry in _LISTED.split(";"))
_MERGED = {"ra": "radiography", "ri": "radionuclide imaging", "us": "ultrasonography"}
_WITHDRAWN = {"du": "diagnostic use", "ct": "contraindications"}


def subheading(written: str) -> tuple[str, tuple[Change, ...]]:
    """Today's name for a code or a name, and how that differs from it."""
    key = written.lower()
    for code, name in _MERGED.items():
        if key in (code, name):
            why = f"MeSH has merged the subheading {name} into diagnostic imaging"
            return _NAMES["dg"], (Change("wider", why),)
    for code, name in _WITHDRAWN.items():
        if key in (code, name):
            raise Unreadable(
                f"MeSH has withdrawn the subheading {name} ({code}). Search the heading without it."
            )
    if len(key) == 2 and key not in _NAMES:
        raise Unreadable(
            f"`{written}` is not the code of a current MeSH subheading. Correct or remove it."
        )
    return _NAMES.get(key, key), ()
