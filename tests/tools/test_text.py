import csv

from bot.tools.text import csv_text, printable, table


def test_users_text_cannot_drive_a_terminal():
    assert printable("a\x1b[2J\nb  \u200d") == "a\ufffd[2J\ufffdb  \u200d"
    assert printable(" two\n words " + "x" * 50, 15) == "two words xx..."


def test_a_table_is_aligned_and_has_one_line_a_row():
    rows = [("Name", "Score", "Note"), ("a\nb", 7, "")]
    assert table(rows, "<><") == "Name  Score  Note\na\ufffdb       7"


def test_names_in_csv_stay_text_and_numbers_stay_numbers():
    text = csv_text([["=1+1", " @a", "-x", 'a,"b"', "\t=1", -3, None]])
    assert list(csv.reader([text])) == [["'=1+1", "' @a", "'-x", 'a,"b"', "\ufffd=1", "-3", ""]]
