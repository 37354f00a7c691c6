"""A made-up spreadsheet of dated complaints to two airlines, about four things."""

import csv
import random

SUBJECTS = {
    "baggage": "bag suitcase lost luggage carousel missing claim",
    "delays": "delay late waiting hours gate departure tarmac",
    "food": "meal sandwich cold coffee snack menu stale",
    "seats": "seat legroom aisle window cramped recline row",
}
AIRLINES = ("Northwind", "Solair")


def complaint_rows(count=240):
    """Return (airline, date, subject, text) rows. Northwind loses bags, and Solair is late."""
    chance = random.Random(0)
    rows = []
    for at in range(count):
        airline = AIRLINES[at % 2]
        (subject,) = chance.choices([*SUBJECTS], (5, 1, 2, 2) if at % 2 == 0 else (1, 5, 2, 2))
        first, *others = SUBJECTS[subject].split()
        words = " ".join([first, *chance.sample(others, 4)])
        date = f"2024-{at % 12 + 1:02}-{at % 27 + 1:02}"
        rows.append((airline, date, subject, f"@{airline} my {words} again"))
    return rows


def write_complaints(path, count=240):
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = [(airline, date, text) for airline, date, _subject, text in complaint_rows(count)]
        csv.writer(file).writerows([("airline", "date", "text"), *rows])
    return path
