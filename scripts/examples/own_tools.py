"""Give any loop your own tools: a calculator, the clock, and a price look-up.

    python scripts/examples/own_tools.py             with a general model, set as for fileagent
    python scripts/examples/own_tools.py --scripted  with a script in the model's place

The shop knows "pear" and not "pears", so the first look-up fails and the agent corrects it.
"""

import argparse
import ast
import operator
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import quote, unquote

import httpx2
from langchain_core.tools import BaseTool, ToolException, tool

import fileagent

TASK = 'Look up the price of "pears". What do 12 cost, and what time is it?'
PRICES = {"apple": 0.4, "pear": 0.75, "melon": 2.5}
OPERATORS: dict[type, Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.USub: operator.neg,
}
SCRIPT = [
    ("price", {"item": "pears"}),
    ("price", {"item": "pear"}),
    [("calculate", {"expression": "12 * 0.75"}), ("clock", {})],
    "Twelve pears cost 9.00. The clock's result is above.",
]


@tool
def calculate(expression: str) -> float:
    """Work out an expression of numbers, + - * / and brackets."""

    def value(node: ast.expr) -> float:  # walks the syntax tree: eval would run any code
        match node:
            case ast.Constant(int() | float() as number):
                return float(number)
            case ast.BinOp(left, sign, right) if type(sign) in OPERATORS:
                return OPERATORS[type(sign)](value(left), value(right))
            case ast.UnaryOp(sign, operand) if type(sign) in OPERATORS:
                return OPERATORS[type(sign)](value(operand))
        raise ToolException("Use only numbers, + - * / and brackets.")

    return value(ast.parse(expression, mode="eval").body)


@tool
def clock() -> str:
    """Tell the local date and time."""
    return f"{datetime.now():%Y-%m-%d %H:%M}"


class Shop(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        item = unquote(self.path[1:])
        self.send_response(200 if item in PRICES else 404)
        self.end_headers()
        self.wfile.write(str(PRICES.get(item, ", ".join(PRICES))).encode())

    def log_message(self, format: str, *args: object) -> None:
        """Keep the server's log out of the lesson."""


@contextmanager
def price_tool() -> Iterator[BaseTool]:
    """A tool that asks a shop, which runs on this machine for as long as it is needed."""
    with HTTPServer(("127.0.0.1", 0), Shop) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()

        @tool
        def price(item: str) -> str:
            """Look up the price of one item."""
            url = f"http://127.0.0.1:{server.server_port}/{quote(item, safe='')}"
            answer = httpx2.get(url, trust_env=False)
            if answer.is_error:  # the hint is what lets the model correct itself
                raise ToolException(f"There is no item {item!r}. The items are: {answer.text}.")
            return answer.text

        try:
            yield price
        finally:
            server.shutdown()


def show(event: fileagent.Event) -> None:
    if event.kind != "request":
        print(f"{event.step} {event.kind:7}{event.line}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--loop", default="handwritten")
    parser.add_argument("--scripted", action="store_true")
    options = parser.parse_args()
    model = fileagent.ScriptedModel(SCRIPT) if options.scripted else None
    if model:
        print("A scripted model: its replies are fixed, and the tools are real.")
    with price_tool() as price:
        tools = [calculate, clock, price]
        run = fileagent.ask(TASK, tools, model=model, loop=options.loop, on_event=show)
    return int(run.status != "done")


if __name__ == "__main__":
    raise SystemExit(main())
