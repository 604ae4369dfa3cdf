def test_a_subject_stays_in_reach_for_many_windows(analyzer):
    years = "".join(f"{year}年，调往另一所中学任教。" for year in range(1950, 2020))
    last = analyzer(f"陈立群是一位数学教师。{years}").zeros[-1]
    assert last.offset > 1000
    assert last.antecedent.text == "陈立群"
