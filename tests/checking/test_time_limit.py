import sys
import time

import pytest

from cflesson.checking.time_limit import OutOfTime, ProcessorClock, WallClock


class InnerAlarm(BaseException):
    pass


@pytest.fixture(params=["wall", "processor"])
def clock(request):
    if request.param == "wall":
        return WallClock()
    if sys.platform == "win32":
        pytest.skip("Windows has only the wall clock")
    return ProcessorClock(lambda: None)


def work(seconds=60):
    end = time.process_time() + seconds
    while time.process_time() < end:
        pass


def test_the_limit_that_passes_first_raises_its_own_alarm(clock):
    with clock.limit(60), pytest.raises(InnerAlarm), clock.limit(0.01, InnerAlarm):
        work()
    with pytest.raises(OutOfTime), clock.limit(0.01), clock.limit(60, InnerAlarm):
        work()


def test_an_alarm_that_is_caught_comes_again(clock):
    with clock.limit(0.01):
        for _ in range(2):
            with pytest.raises(OutOfTime):
                work()


def test_a_paused_limit_waits_and_then_goes_on(clock):
    with clock.limit(0.2):
        with clock.paused(), clock.limit(60):
            work(0.4)
        with pytest.raises(OutOfTime):
            work()
