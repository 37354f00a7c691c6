"""Columns of numbers and dates give the same documents however they are spelled."""

import csv
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer import model as ws
from explorer.model.base.numerals import read_number
from explorer.model.counts.slices import groupings
from explorer.model.maps.colouring import NONE, by_column
from explorer.model.networks.training.preparation import answer_column
from explorer.model.project.files.corpus_file import pack_corpus, unpack_corpus
from explorer.model.text.columns import (
    column_cautions,
    divided,
    documents_meeting,
    groups_by,
    labels_in,
    offers,
    ranks_in,
)
from explorer.model.text.readers.conditions import Condition
from explorer.model.text.values.typed_column import type_column

seeded = settings(derandomize=True, deadline=None, max_examples=40)

DATES = {
    "ISO": lambda d: f"{d:%Y-%m-%d}",
    "ISO with a time": lambda d: f"{d:%Y-%m-%d %H:%M:%S}",
    "ISO with a zone": lambda d: f"{d:%Y-%m-%dT%H:%M:%S}.000+08:00",
    "slashes": lambda d: f"{d.year}/{d.month}/{d.day} {d.hour}:{d:%M}",
    "dots": lambda d: f"{d:%Y.%m.%d}",
    "American": lambda d: f"{d.month}/{d.day}/{d.year} {d:%I:%M %p}",
    "British": lambda d: f"{d:%d/%m/%Y}",
    "short year": lambda d: f"{d:%d/%m/%y}",
    "German": lambda d: f"{d.day}.{d.month}.{d.year}",
    "named month": lambda d: f"{d:%B} {d.day}, {d.year}",
    "Excel's names": lambda d: f"{d:%d-%b-%y}",
    "Twitter": lambda d: f"{d:%a %b %d %H:%M:%S} +0000 {d.year}",
    "Google Forms": lambda d: f"{d:%Y/%m/%d %I:%M:%S %p} GMT+1",
    "Chinese": lambda d: f"{d.year}年{d.month}月{d.day}日",
    "Chinese with a time": lambda d: f"{d.year}年{d.month}月{d.day}日 星期三 下午3点05分",
    "full width": lambda d: f"{d:%Y/%m/%d}".translate({n: n + 0xFEE0 for n in range(47, 58)}),
    "compact": lambda d: f"{d:%Y%m%d}",
    "Excel's serial": lambda d: str((d - datetime(1899, 12, 30)).days),
    "Unix": lambda d: str(int(d.replace(tzinfo=UTC).timestamp())),
    "Unix, in milliseconds": lambda d: str(int(d.replace(tzinfo=UTC).timestamp() * 1000)),
}
NUMBERS = {
    "plain": lambda n: f"{n:.2f}",
    "grouped": lambda n: f"{n:,.2f}",
    "German": lambda n: f"{n:,.2f}".translate(str.maketrans(",.", ".,")),
    "French": lambda n: f"{n:,.2f}".translate(str.maketrans(",.", "\u202f,")),
    "Swiss": lambda n: f"{n:,.2f}".replace(",", "'"),
    "dollars": lambda n: f"{'-' * (n < 0)}${abs(n):,.2f}",
    "accountants": lambda n: f"({-n:,.2f})" if n < 0 else f"{n:,.2f}",
    "a real minus": lambda n: f"{n:.2f}".replace("-", "−"),
    "exponent": lambda n: f"{n:.9E}",
}
MOMENTS = [datetime(2019, 1, 3, 18, 30) + timedelta(days=23 * at) for at in range(48)]
AMOUNTS = [(at * 7919 % 48 - 6) * 77.25 for at in range(48)]


@pytest.fixture
def table(tmp_path):
    def read(options=None, **columns):
        count = len(next(iter(columns.values())))
        texts = [f"word{at % 5} came and went, as number {at} did." for at in range(count)]
        with (tmp_path / "t.csv").open("w", encoding="utf-8", newline="") as file:
            rows = zip(*columns.values(), texts, strict=True)
            csv.writer(file).writerows([[*columns, "text"], *rows])
        return ws.run(ws.read_corpus(tmp_path / "t.csv", ws.CorpusSettings(**options or {})))

    return read


def chosen(corpus, condition):
    return np.flatnonzero(documents_meeting(corpus, condition)).tolist()


@pytest.mark.parametrize("spelling", DATES)
def test_every_spelling_of_dates_gives_the_same_slices_and_periods(table, spelling):
    cells = list(map(DATES[spelling], MOMENTS))
    cells[5] = "NA"
    corpus = table(date=cells)
    where = {
        "date <= 2020": lambda d: d.year <= 2020,
        "date > 2020-06": lambda d: d >= datetime(2020, 7, 1),
        "date = 2019年1月": lambda d: d < datetime(2019, 2, 1),
        "date <= 2019-02-18": lambda d: d < datetime(2019, 2, 19),
        "date >= 25/12/2020; date < 3 March 2021": lambda d: "2020-12-25" < str(d) < "2021-03-03",
    }
    for condition, holds in where.items():
        expected = [at for at, each in enumerate(MOMENTS) if holds(each) and at != 5]
        assert chosen(corpus, condition) == expected, condition
    kept = ws.run(ws.read_corpus(corpus, replace(corpus.settings, where="date >= 2021")))
    assert kept.column("document") == [str(at) for at in range(32, 48)]
    assert divided(corpus, "date", 2) == [
        "date >= 2019-01-03; date <= 2020-07-08",
        "date >= 2020-07-31; date <= 2021-12-19",
    ]
    assert groups_by(corpus, "date:year").labels == ["2019", "2020", "2021"]
    assert chosen(corpus, "date = NA") == [5]


@pytest.mark.parametrize("spelling", NUMBERS)
def test_every_spelling_of_numbers_gives_the_same_slices_and_periods(table, spelling):
    corpus = table(amount=["n/a", *map(NUMBERS[spelling], AMOUNTS[1:])])
    above = [at for at, each in enumerate(AMOUNTS) if each > 1000.5 and at]
    assert chosen(corpus, "amount > 1000.5") == above
    assert chosen(corpus, "amount = -77.25") == [AMOUNTS.index(-77.25)]
    ranked = sorted(range(1, 48), key=AMOUNTS.__getitem__)
    low, high = (chosen(corpus, each) for each in divided(corpus, "amount", 2))
    assert (low, high) == (sorted(ranked[: len(low)]), sorted(ranked[len(low) :]))
    assert np.argsort(ranks_in(corpus, "amount")).tolist() == [*ranked, 0]


@seeded
@given(
    st.lists(st.datetimes(datetime(2002, 1, 1), datetime(2035, 1, 1)), min_size=1, max_size=12),
    st.sampled_from(list(DATES)),
    st.lists(st.sampled_from(["", "NA", "null", "(空)", "-"]), max_size=30),
)
def test_dates_are_read_rightly_or_asked_about(moments, spelling, blanks):
    cells = list(map(DATES[spelling], moments))
    column = type_column("date", cells + blanks)
    assert (column.type, column.missing) == ("date", len(blanks))
    if column.needs_an_answer:
        assert all(each.day <= 12 for each in moments)
        column = type_column("date", cells, "date-mdy" if spelling == "American" else "date-dmy")
    assert [column.values[each].date() for each in cells] == [each.date() for each in moments]


@seeded
@given(
    st.lists(st.integers(-(10**8), 10**8), min_size=1, max_size=12),
    st.sampled_from(list(NUMBERS)),
    st.sampled_from(["<", "<=", ">", ">=", "=", "!="]),
    st.randoms(),
)
def test_conditions_on_numbers_are_pythons_in_any_order_of_rows(cents, spelling, sign, random):
    values = {NUMBERS[spelling](each / 100): each / 100 for each in cents}
    cells = [*values, "NA"]
    random.shuffle(cells)
    column = type_column("n", cells)
    assert (column.type, column.values) == ("number", values)
    limit = cents[0] / 100
    holds = partial(eval, f"value {'==' if sign == '=' else sign} {limit}")
    expected = {cell for cell, value in values.items() if holds({"value": value})}
    met = Condition("n", sign, (f"{limit:.2f}",)).cells_meeting(column, cells)
    assert met - {"NA"} == expected and ("NA" in met) == (sign == "!=")


@seeded
@given(st.lists(st.text("0123456789-/.,: +eETZ年月日Marpm", max_size=14), min_size=1, max_size=6))
def test_any_cells_get_a_type_whose_labels_choose_them(cells):
    column = type_column("c", [each.strip() for each in cells])
    cells = list(column.values)
    if column.is_ordered and not column.needs_an_answer:
        labels, indices, _keys = column.groups(cells)
        for cell, at in zip(cells, indices, strict=True):
            assert cell in Condition("c", ">=", (labels[at],)).cells_meeting(column, cells)
            assert cell not in Condition("c", ">", (labels[at],)).cells_meeting(column, cells)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,200", "35", "12,450"], [1200, 35, 12450]),
        (["1.200", "35", "12.450"], [1200, 35, 12450]),
        (["1.125", "2", "3.375"], [1.125, 2, 3.375]),
        (["1,200", "0,5"], [1.2, 0.5]),
        (["1.2万", "10万+", "３５", "2.5K"], [12_000, 100_000, 35, 2500]),
        (["45%", "7.5 %"], [45, 7.5]),
        (["1,20,000", "950"], [120_000, 950]),
        (["1234567890123456789", "1234567890123456788"], [*range(1234567890123456789, 0, -1)[:2]]),
    ],
)
def test_numbers_by_hand(cells, values):
    assert list(type_column("n", cells).values.values()) == values


@pytest.mark.parametrize("text", ["", "-", "1,2,3", "1.2.3", "12 34", "e5", "1e999", "$", "(3"])
def test_what_is_no_number(text):
    assert read_number(text) is None and read_number(text, ",") is None


@pytest.mark.parametrize(
    ("name", "cells", "kind"),
    [
        ("year", ["2019", "2020"], "number"),
        ("date", ["2019", "2020"], "number"),
        ("when", ["2019", "2020-03", "2021年"], "date"),
        ("month", ["Jan-21", "Feb-21"], "date"),
        ("date", ["44197", "2021-03-14"], "date"),
        ("zip", ["44197", "10001"], "number"),
        ("candidate", ["44197", "10001"], "number"),
        ("version", ["1.2.3", "2.0.1"], "category"),
        ("pages", ["12-18", "45-60"], "category"),
        ("who", ["May", "June", "April"], "category"),
        ("remark", [f"{'a long remark ' * 6}{at}" for at in range(4)], "text"),
    ],
)
def test_types_by_hand(name, cells, kind):
    assert type_column(name, cells).type == kind


def test_a_day_that_could_be_a_month_is_asked_about_only_where_it_matters(table):
    cells = ["3/4/2021", "4/3/2021", "1/12/2020", "5/6/2022"]
    corpus = table(date=cells)
    assert chosen(corpus, "date >= 2021") == [0, 1, 3]
    assert offers(corpus)["date"].divisions[0] == "date:year"
    for needs_it in (
        partial(chosen, corpus, "date < 2021-04"),
        partial(divided, corpus, "date", 2),
    ):
        with pytest.raises(ws.WordscopeError, match=r"3/4/2021.*--column-type date=date-dmy"):
            needs_it()
    for order, expected in (("dmy", [1, 2]), ("mdy", [0, 2])):
        told = unpack_corpus(pack_corpus(table({"column_type": f"Date=date-{order}"}, date=cells)))
        assert chosen(told, "date < 2021-04") == expected


def test_rows_that_are_set_aside_still_tell_the_day_from_the_month(table):
    corpus = table({"where": "date >= 2021"}, date=["25/12/2020", "3/4/2021", "4/3/2021"])
    assert groups_by(corpus, "date").labels == ["2021-03-04", "2021-04-03"]


def test_a_day_is_as_written_unless_the_condition_names_a_zone(table):
    corpus = table(at=["2020-12-31T23:30-05:00", "2021-01-01T00:30+08:00", "2021-01-02T00:00Z"])
    assert chosen(corpus, "at <= 2020") == [0]
    assert chosen(corpus, "at < 2021-01-01 00:00 UTC") == [1]


@pytest.mark.parametrize(
    ("options", "condition", "cause"),
    [
        ({}, "day > 3/4/2021", "2021-03-04 or 2021-04-03"),
        ({}, "day > soon", "holds dates"),
        ({}, "n > many", "holds numbers"),
        ({}, "term > 2020", "words such as “spring 2020”.*--column-type"),
        ({"column_type": "n=colour"}, "", "NAME=TYPE"),
        ({"column_type": "m=number"}, "", "no column “m”"),
        ({"column_type": "term=date"}, "", "No cell.*spring 2020"),
    ],
)
def test_what_cannot_be_compared_says_why(table, options, condition, cause):
    columns = {"day": ["2021-03-01"] * 2, "n": ["1", "2"], "term": ["spring 2020", "fall 2021"]}
    with pytest.raises(ws.WordscopeError, match=cause):
        chosen(table(options, **columns), condition)


def test_a_stray_word_is_missing_and_said(table):
    corpus = table(year=["2019", "2020", "circa 2020", "2021", "2022", "2023"])
    assert chosen(corpus, "year >= 2021") == [3, 4, 5]
    assert "1, such as “circa 2020”" in column_cautions(corpus, ["year >= 2021"], None)[0]
    assert column_cautions(corpus, [], None) == []


def test_a_missing_category_is_no_group_and_no_class(table):
    corpus = table(mood=["NA"] * 3 + ["glad", "sad"] * 2, region=["NA"] * 3 + ["EU", "APAC"] * 2)
    assert divided(corpus, "mood", 2) == ["mood = glad", "mood = sad"]
    assert labels_in(corpus, answer_column(corpus, "mood", False)) == [""] * 3 + ["glad", "sad"] * 2
    assert divided(corpus, "region", 3)[0] == "region = NA"


def test_dates_are_grouped_and_coloured_by_day_month_or_year(table):
    corpus = table(date=["", *map(DATES["American"], MOMENTS[1:])])
    found = {each.column: each for each in groupings(ws.run(ws.count_tfidf(corpus)))}
    assert list(found)[:3] == ["date:month", "date", "date:year"]
    months = found["date:month"]
    assert (months.labels[:2], months.numbers[0]) == (["2019-01", "2019-02"], 49 * 12)
    assert np.bincount(found["date:year"].groups).tolist() == [15, 16, 16, 1]
    scale = by_column(groups_by(corpus, "date"), np.arange(48))
    assert scale.is_scale and scale.names == ["2019-01-26", "2021-12-19"]
    assert scale.levels[0] == NONE and (np.diff(scale.levels[1:].astype(int)) > 0).all()
    assert by_column(groups_by(corpus, "date:year"), np.arange(48)).names[0] == "2019"


@pytest.mark.parametrize(
    "cell", ["21-02-2015 18.11", "21.2.2015 18.11.00", "2015-02-21 18.11", "21 Feb 2015 6.11 pm"]
)
def test_a_time_may_have_a_full_stop(cell):
    assert type_column("when", [cell]).values == {cell: datetime(2015, 2, 21, 18, 11)}


@pytest.mark.parametrize("hint", ["", "sep=,\n"])
def test_a_row_is_numbered_as_a_spreadsheet_shows_it(tmp_path, hint):
    path = tmp_path / "t.csv"
    path.write_text(f'{hint}id,text\n1,"one\ntwo\nthree"\n\n2,four five\n', "utf-8")
    corpus = ws.run(ws.read_corpus(path))
    assert corpus.document_heading(1) == "Document 1: t.csv, row 4"
