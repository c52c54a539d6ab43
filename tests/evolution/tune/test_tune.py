"""cox tune, on tables as engineers keep them."""

from xml.etree import ElementTree

import pytest

SPACE = "planner.step_m: {min: 100, max: 200}\nplanner.goal_bias: {min: 0, max: 0.5}\n"
HEADER = "planner.step_m,planner.goal_bias,score\n"


def hill(step, bias):
    return 90 - ((step - 164) / 10) ** 2 - ((bias - 0.05) / 0.08) ** 2


NINE = [(step, bias, round(hill(step, bias), 2))
        for step in (150, 165, 180) for bias in (0.1, 0.2, 0.3)]


def rows(trials, form="{},{},{}\n"):
    return "".join(form.format(*trial) for trial in trials)


@pytest.fixture
def files(tmp_path):
    def write(table, space=SPACE):
        (tmp_path / "trials.csv").write_bytes(table.encode())
        (tmp_path / "space.yaml").write_text(space)
        return "tune", tmp_path / "trials.csv", "--space", tmp_path / "space.yaml"
    return write


@pytest.mark.parametrize("table", ["", "\ufeff\r\n", HEADER])
def test_an_empty_table_gives_a_first_trial_and_no_best(cox, files, table):
    answer, = cox.json(*files(table))
    assert 100 <= answer["next"]["planner.step_m"] <= 200
    assert answer["best"] is None and answer["predicted"] is None


@pytest.mark.parametrize("search", ["genetic", "grid"])
def test_the_best_may_lie_just_outside_the_trials(cox, files, search):
    answer, = cox.json(*files(HEADER + rows(NINE)), "--search", search)
    step, bias = answer["best"].values()
    assert abs(step - 164) < 2 and 0 <= bias < 0.1
    assert abs(answer["predicted"]["mean"] - hill(step, bias)) < 3 * answer["predicted"]["sd"]


def test_a_spreadsheet_gives_the_same_answer(cox, files):
    body = rows(NINE, "calm;{2};{1};{0}\r\n").replace(".", ",")
    saved = f"\ufeffTrials in May\r\n\r\nSea;Score;Goal bias;Step_m\r\n{body}lunch;;;\r\n"
    assert cox.json(*files(saved)) == cox.json(*files(HEADER + rows(NINE)))


def test_totals_and_averages_are_not_trials(cox, files):
    table = "day," + HEADER + rows(NINE, "1,{},{},{}\n")
    summed = table + "Total,1485,1.8,740\nAVERAGE:,165,0.2,82\n"
    assert cox.json(*files(summed)) == cox.json(*files(table))
    answer, = cox.json(*files("filter,score\nmean,1\nmedian,2\n", "filter: [mean, median]\n"))
    assert answer["trials"] == 2


def test_a_trial_without_a_score_is_not_proposed_again(cox, files):
    for table in HEADER, HEADER + rows(NINE):
        first = cox.json(*files(table))[0]["next"]
        second = cox.json(*files(table + rows([(*first.values(), "")])))[0]["next"]
        assert first != second


@pytest.mark.parametrize("search", ["genetic", "grid"])
def test_advice_does_not_lead_on_into_where_trials_failed(cox, files, search):
    """The score rises with the step, but beyond 170 no trial ends with one."""
    table, failures = HEADER, 0
    for _ in range(20):
        answer, = cox.json(*files(table), "--search", search)
        step, bias = answer["next"].values()
        failures += step > 170
        table += rows([(step, bias, "Failed" if step > 170 else step / 10 - (bias - 0.2) ** 2)])
    assert 160 < answer["best"]["planner.step_m"] <= 170 and failures < 12


def test_choices_integers_and_log_scales_are_tuned(cox, files):
    space = "helm: [pid, adrc]\nn: {min: 1, max: 9, integer: true}\n" \
            "k: {min: 0.01, max: 100, scale: log}\n"
    table = "helm,n,k,score\n"
    for _ in range(22):
        answer, = cox.json(*files(table, space))
        helm, n, k = answer["next"].values()
        table += f"{helm.upper()},{n},{k},{3 * (helm == 'adrc') - abs(n - 6) + k / (1 + k * k)}\n"
    assert (answer["best"]["helm"], answer["best"]["n"]) == ("adrc", 6)


def test_the_first_trials_among_few_settings_are_all_different(cox, files):
    tried = []
    for _ in range(6):
        answer, = cox.json(*files("a,b,score\n" + rows(tried), "a: [x, y, z]\nb: [on, off]\n"))
        tried.append((*answer["next"].values(), 1))
    assert len(set(tried)) == 6


def test_a_choice_that_is_a_number_may_be_written_another_way(cox, files):
    answer, = cox.json(*files("pitch;score\n0,5;3\n1,0;1\n", "pitch: [0.50, 1, 2]\n"))
    assert answer["best"] == {"pitch": "0.50"}


def test_a_large_score_is_printed_as_finely_as_it_is_known(cox, files):
    arguments = files(HEADER + rows((step, bias, 1e6 + score) for step, bias, score in NINE))
    predicted = cox.json(*arguments)[0]["predicted"]
    printed = float(cox(*arguments).stdout.split("should average ")[1].split(",")[0])
    assert printed == pytest.approx(predicted["mean"], abs=predicted["sd"] / 10)


def test_the_plot_marks_each_trial_and_keeps_names_as_text(cox, files, tmp_path):
    space = SPACE.replace("planner.goal_bias", "bias <&>")
    cox(*files("step_m,bias,score\n" + rows(NINE), space), "--svg", tmp_path / "plot.svg")
    picture = ElementTree.parse(tmp_path / "plot.svg").getroot()
    assert "bias <&>" in picture.itertext()
    assert len(picture.findall("{*}circle[@fill='white']")) == len(NINE)


def test_thousands_of_trials_are_taken(cox, files):
    grid = [(100 + step, bias / 100) for step in range(100) for bias in range(50)]
    answer, = cox.json(*files(HEADER + rows((*point, hill(*point)) for point in grid)))
    assert answer["trials"] == 5000 and hill(*answer["best"].values()) > 89.9


@pytest.mark.parametrize("table, space, message", [
    (HEADER + "150,0.1,good\n", SPACE, "trials.csv:2: score: 'good' is not a number"),
    (HEADER + "150,,3\n", SPACE, "trials.csv:2: planner.goal_bias: the cell is empty"),
    (HEADER + "150,10,3\n", SPACE, "trials.csv:2: planner.goal_bias: 10 is far outside"),
    ("planner.step_m,score\n", SPACE, "no column is headed 'planner.goal_bias'"),
    ("", "a: {min: 2, max: 1}\n", "space.yaml:1: a: min (2) must be below max (1)"),
    ("", "a: {min: 0, max: 1}\nA: [x, y]\n", "space.yaml:2: 'A' is repeated"),
    ("", "a: {min: 0, mx: 1}\n", "the nearest is 'max'"),
    ("", "a:\n", "'min' is missing"),
    ("", "", "expected lines of"),
])
def test_bad_input_is_named(cox, files, table, space, message):
    assert message in cox(*files(table, space), code=2).stderr
