"""The class report, on a phone."""

from playwright.sync_api import sync_playwright

from cflesson.course.catalogue import installed_course
from cflesson.grading.marked_class import Gradebook
from cflesson.grading.reports import class_report
from cflesson.grading.results import Mark, Result
from cflesson.grading.submissions.collect import Student

COURSE = installed_course()
WIDTHS = "cells => cells.map(cell => cell.getBoundingClientRect().width)"


def test_it_fits_390_pixels_and_gives_sentences_the_whole_width(chromium):
    mark = Mark("incorrect", 0, {"blanks as zeros": "You count each blank as a rating of 0."})
    student = Student("a", label="Maria-Magdalena van der Westhuizen (20231001)")
    flags = {"older notebook": "It was handed out before an exercise was added.", "two files": "."}
    result = Result(student, flags, dict.fromkeys(COURSE.exercises, mark))
    report = class_report(
        Gradebook(COURSE, COURSE.exercises, [result]), {student: "feedback/a.html"}, []
    )
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.set_viewport_size({"width": 390, "height": 800})
        page.set_content(report.decode())
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        assert min(page.locator(".mistakes td, .notes:visible").evaluate_all(WIDTHS)) > 340
