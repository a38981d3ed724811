"""`mcp`: a tool of an MCP server, described in `systems.yaml`."""

from dataclasses import replace
from importlib.util import find_spec
from typing import Any

from bench_pipeline.errors import InputError
from bench_pipeline.net.messages import Reply, Request, digest
from bench_pipeline.net.network import VARIABLES
from bench_pipeline.net.transport import Transport
from bench_pipeline.systems.mcp.options import McpOptions, ToolCall
from bench_pipeline.systems.mcp.tools import value_of
from bench_pipeline.systems.templated import TemplatedSystem
from bench_pipeline.systems.templates import filled


class McpSystem(TemplatedSystem[ToolCall]):
    Options = McpOptions
    options: McpOptions
    service_name = "The MCP server"

    def configure(self) -> None:
        options = self.options
        if bool(options.command) == bool(self.settings.base_url):
            raise InputError(
                f"System '{self.name}' needs either `base_url`, for a server that is running, or "
                "`options.command`, for one to start. Give one of them in systems.yaml."
            )
        misplaced = ["auth"] if options.command else ["env", "pass_env"]
        for name in filter(lambda name: getattr(options, name), misplaced):
            place = "`base_url`" if options.command else "`command`"
            raise InputError(f"System '{self.name}': `{name}` is only for a server with {place}.")
        super().configure()
        if options.command:
            # With no address to tell them apart, all programs would share one pace.
            self.service = replace(self.service, pace_group=f"mcp {digest(options.command)}")

    def check(self) -> None:
        if find_spec("mcp") is None:
            raise InputError(
                f"System '{self.name}' needs the MCP client. Install the `mcp` extra: "
                "in a checkout, pip install '.[mcp]'"
            )

    def lacks_key(self) -> str | None:
        unset = [name for name in self.options.pass_env if name not in self.project.environment]
        if unset:
            return f"Set {', '.join(unset)} in the environment, or in the project's .env file."
        return super().lacks_key()

    def asking_options(self) -> dict[str, Any]:
        server = self.options.model_dump(include={"command", "env"}, exclude_defaults=True)
        return super().asking_options() | server

    def transport(self) -> Transport:
        self.check()
        from bench_pipeline.systems.mcp.servers import Address, Program
        from bench_pipeline.systems.mcp.transport import McpTransport

        options, environment = self.options, self.project.environment
        service = self.service.configured(self.settings, environment)

        def set_among(*names: str | None) -> dict[str, str]:
            return {name: environment[name].strip() for name in names if name in environment}

        secrets = set_among(self.settings.key_env, *options.pass_env)
        # The SDK gives a program almost none of our environment.
        handed_on = set_among(*VARIABLES) | options.env | secrets
        return McpTransport(
            Program(options.command, handed_on, self.project.root)
            if options.command
            else Address(service),
            [options.request, *options.probe.values()],
            service.timeout,
            list(filter(None, secrets.values())),
        )

    def request(self, template: ToolCall, values: dict[str, Any]) -> Request:
        return Request("CALL", template.tool, json=filled(template.arguments, values))

    def body(self, reply: Reply) -> Any:
        return value_of(reply.json(), is_list=self.options.hits == "@")
