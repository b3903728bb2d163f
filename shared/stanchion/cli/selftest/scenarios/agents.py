"""The instructions for agents, and the MCP server."""

from stanchion.cli.selftest.run import Run


def answer_an_agent(run: Run) -> None:
    run.call("get_skill").expect_text("/mcp")
    run.call("get_llms_txt").expect_text("/skill.md")
    run.call("refuse_mcp_stream")
    tool = "list_queues" if run.deployment.is_enabled("PaidQueue") else "list_restaurants"
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool}}
    accept = {"accept": "application/json, text/event-stream"}
    run.call("serve_mcp", json=call, headers=accept).expect("result.isError", False)
