import random
from contextlib import suppress
from datetime import datetime

import pytest

from fileagent.common.errors import ToolError
from fileagent.selection.amounts import parse_age, parse_size
from fileagent.selection.periods import parse_period

NOW = datetime(2025, 6, 18, 12)  # a Wednesday


@pytest.mark.parametrize(
    ("text", "size"),
    [
        ("1.5 GB", 1.5e9),
        ("300k", 3e5),
        ("2 MiB", 2 * 2**20),
        ("half a gig", 5e8),
        ("一百兆", 1e8),
        ("1个G", 1e9),
        ("1,500 KB", 1.5e6),
        ("1,5 GB", 1.5e9),
        ("twenty megs", 2e7),
        ("12", 12),
    ],
)
def test_sizes(text, size):
    assert parse_size(text) == size


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("six months", 182),
        ("a fortnight", 14),
        ("90d", 90),
        ("the past 2 weeks", 14),
        ("半年", 182),
        ("一年半", 547),
        ("两个星期", 14),
        ("三十天", 30),
        ("forty-five days", 45),
        ("a year and a half", 547),
    ],
)
def test_ages(text, days):
    assert (NOW - parse_age(text, NOW)).days == days


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("2023", "2023-01-01", "2024-01-01"),
        ("2023年10月", "2023-10-01", "2023-11-01"),
        ("二〇二三年十月六日", "2023-10-06", "2023-10-07"),
        ("Sept 3rd, 2020", "2020-09-03", "2020-09-04"),
        ("25/12/2020", "2020-12-25", "2020-12-26"),
        ("2020-02", "2020-02-01", "2020-03-01"),
        ("December", "2024-12-01", "2025-01-01"),
        ("March last year", "2024-03-01", "2024-04-01"),
        ("去年3月", "2024-03-01", "2024-04-01"),
        ("last week", "2025-06-09", "2025-06-16"),
        ("上个月", "2025-05-01", "2025-06-01"),
        ("周一", "2025-06-16", "2025-06-17"),
        ("Q3 2022", "2022-07-01", "2022-10-01"),
        ("2022年下半年", "2022-07-01", "2023-01-01"),
        ("3 to 9 May 2021", "2021-05-03", "2021-05-10"),
        ("May 3-9, 2021", "2021-05-03", "2021-05-10"),
        ("2021年5月3日到9日", "2021-05-03", "2021-05-10"),
        ("2021年3到5月", "2021-03-01", "2021-06-01"),
        ("2019-2021", "2019-01-01", "2022-01-01"),
        ("20 Dec to 4 Jan 2022", "2021-12-20", "2022-01-05"),
        ("2021-05-03 to 2021-05-09", "2021-05-03", "2021-05-10"),
    ],
)
def test_periods(text, start, end):
    assert parse_period(text, NOW) == (datetime.fromisoformat(start), datetime.fromisoformat(end))


@pytest.mark.parametrize(
    "text", ["03/04/2021", "2021-13", "30 February 2021", "soon", "", "2022 to 2020"]
)
def test_an_unclear_date_is_refused_and_never_guessed(text):
    with pytest.raises(ToolError, match="not a clear date"):
        parse_period(text, NOW)


def test_any_text_is_read_or_refused_cleanly():
    rng = random.Random(1)
    pieces = [
        "0",
        "1",
        "13",
        "2024",
        "9999",
        "99999999999",
        "-",
        "/",
        ".",
        ",",
        "to",
        "and",
        "到",
        "年",
        "月",
        "日",
        "半",
        "十",
        "may",
        "q4",
        "last",
        "week",
        "gb",
        "half",
        "a",
    ]
    read = 0
    for _ in range(3000):
        text = rng.choice(["", " "]).join(rng.choices(pieces, k=rng.randint(1, 6)))
        with suppress(ToolError):
            assert parse_size(text) >= 0
        with suppress(ToolError):
            start, end = parse_period(text, NOW)
            assert start < end
            read += 1
    assert read > 50
