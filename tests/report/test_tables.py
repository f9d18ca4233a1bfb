import numpy as np

from signalctl.report.tables import level_of_service, seeds_for


def test_each_level_of_service_includes_its_limit():
    delays_s = np.array([0, 10.04, 10.1, 20, 35, 55, 80, 80.1, np.nan])
    assert level_of_service(delays_s).tolist() == [*"AABBCDEF", ""]


def test_seeds_needed_follow_students_t():
    # With a deviation of 2, 18 seeds give ± 2.110 x 2 / √18 = 0.995, and 17 give ± 1.028.
    needed = seeds_for([2, 0, np.nan, 1000], [1, 0, 1, 1])
    np.testing.assert_array_equal(needed, [18, 2, np.nan, np.inf])
