"""cox evolve in simulation, and cox params and cox identify on the log that it leaves."""

import json
import sqlite3
from contextlib import closing

import pytest


def rows(log, sql, *values):
    with closing(sqlite3.connect(log)) as connection, connection:
        return connection.execute(sql, values).fetchall()


def square(hull):
    """Six legs, each straight but for the corner that it begins with."""
    corners = [(0, 400), (400, 400), (400, 0), (0, 0), (0, 400), (400, 400)]
    return {"origin": {"lat": 54, "lon": 10}, "sea": {"state": 1}, "hull": hull,
            "start": {"east_m": 0, "north_m": 0, "heading_deg": 0, "speed_mps": 4.1},
            "waypoints": [{"east_m": east, "north_m": north} for east, north in corners]}


def test_a_campaign_improves_the_score_within_bounds(campaign):
    _, result, log = campaign
    assert result["final_score"] > result["initial_score"] + 2
    assert (result["trials"], result["contacts"]) == (8, 0)
    assert result["kinds"][0]["parameters"] == result["parameters"]
    assert round(result["kinds"][0]["conditions"]["sea_state"]) == 2
    assert rows(log, "SELECT (SELECT count(*) FROM scores), count(*) FROM refits") == [(8, 8)]
    first, *others = (json.loads(text) for text, in rows(log, "SELECT parameters FROM "
                                                              "parameter_sets ORDER BY version"))
    assert others
    for values in others:
        assert {name for name in first if values[name] != first[name]} <= set(result["parameters"])
        assert 0.5 <= values["steering.proportional"] <= 4
        assert 0.2 <= values["steering.integral"] <= 3


def test_a_parameter_that_ends_at_its_bound_is_named(cox, write_setup):
    """Both of the values allowed are bounds, and are easier on the helm than 3.5."""
    arguments = write_setup(weights={"helm": 10}, parameters={
        "steering.proportional": {"min": 1, "max": 2, "integer": True}})
    assert "could widen: steering.proportional." in cox(*arguments, "--trials", 8).stdout


def test_it_repeats_without_a_log_and_the_log_replays(cox, campaign):
    arguments, result, log = campaign
    assert cox.json(*arguments, "--trials", 8) == [result]
    assert cox.json("replay", log, "--run", 2)[0]["mismatches"] == 0


def test_on_a_course_of_corners_the_feel_is_learned_and_a_log_changes_nothing(
        cox, write_setup, tmp_path):
    arguments = write_setup(json.dumps(square({"turning_radius_m": 24, "yaw_time_s": 2.4})))
    logged = cox.json(*arguments, "--trials", 12, "--db", tmp_path / "log.db")
    assert cox.json(*arguments, "--trials", 12) == logged
    (feel,), = rows(tmp_path / "log.db",
                    "SELECT details -> '$.state.feel' FROM refits WHERE leg = 12")
    assert json.loads(feel)["turning_radius_m"] == pytest.approx(24, rel=0.15)


@pytest.mark.parametrize("length_m", [2, 20])
def test_the_sea_state_is_read_alike_by_short_and_long_hulls(cox, write_setup, length_m):
    course = json.dumps({**square({}), "sea": {"state": 2}})
    result, = cox.json(*write_setup(course, prior_trials=0), "--trials", 2, "--laps", 1,
                       "--set", f"vessel.length_m={length_m}", "--set", "vessel.beam_m=1")
    assert result["kinds"][0]["conditions"]["sea_state"] == pytest.approx(2, abs=0.3)


def test_it_resumes_where_it_was(cox, campaign, log):
    arguments, result, _ = campaign
    assert cox.json(*arguments, "--trials", 8, "--db", log) == [result]
    assert cox.json(*arguments, "--trials", 9, "--db", log)[0]["trials"] == 9
    assert rows(log, "SELECT max(trials), count(*) FROM refits") == [(9, 9)]
    (incumbent,), = rows(log, "SELECT details ->> 'incumbent' FROM refits WHERE leg = 8")
    assert rows(log, "SELECT params_version FROM legs WHERE id = 9") == [(incumbent,)]


def test_it_resumes_after_its_starting_set_was_stored_again(cox, campaign, log):
    """As coxd does with the vessel file."""
    arguments, result, _ = campaign
    rows(log, "INSERT INTO parameter_sets SELECT NULL, NULL, 'vessel', 'coxd', 0, parameters, NULL "
              "FROM parameter_sets WHERE version = 1")
    assert cox.json(*arguments, "--trials", 8, "--db", log) == [result]
    assert rows(log, "SELECT count(*) FROM legs") == [(8,)]


def test_campaigns_that_share_a_log_each_resume_as_their_own(cox, campaign, write_setup, tmp_path):
    def sail(arguments, trials):
        result, = cox.json(*arguments, "--trials", trials, "--db", tmp_path / "log.db")
        return result["parameters"]

    slack = campaign[0]
    tide = write_setup(slack[1].read_text().replace("current_mps: 0.3", "current_mps: 1.3"))
    untuned, tuned = sail(tide, 1), sail(slack, 10)
    assert tuned != untuned
    sail((*slack, "--set", "guidance.lookahead_m=30"), 1)
    assert (sail(tide, 1), sail(slack, 10)) == (untuned, tuned)
    assert rows(tmp_path / "log.db", "SELECT count(*) FROM legs") == [(12,)]


def last_refit(log):
    """How many legs it was fitted to."""
    return rows(log, "SELECT trials FROM refits ORDER BY id DESC")[0][0]


def test_legs_count_only_under_the_policy_that_sailed_them(cox, write_setup, source, tmp_path):
    arguments, log = write_setup(prior_trials=0), tmp_path / "log.db"
    vessel = json.loads(arguments[3].read_text())
    shipped, retrained = source / "config/policies", tmp_path / "retrained.policy"
    cox("train", "ddpg", "--steps", 1, "--threads", 1, "--out", retrained)

    def sail(method, policy, trials):
        arguments[3].write_text(json.dumps({**vessel, "avoid": {"method": method},
                                            "policy": str(policy)}))
        cox(*arguments, "--laps", 1, "--trials", trials, "--db", log)
        return last_refit(log)

    assert sail("ddpg", shipped / "ddpg.policy", 2) == 2
    assert sail("ddpg", retrained, 1) == 1
    # The shipped one again, behind another method's. And that of an avoider which does not sail.
    assert sail("ddpg", shipped / "ppo.policy", 3) == 3
    assert sail("rollout", shipped / "ddpg.policy", 1) == 1
    assert sail("rollout", retrained, 2) == 2
    assert rows(log, "SELECT count(*) FROM legs") == [(6,)]


@pytest.mark.parametrize("setting, evidence", [
    ("vessel.turning_radius_m=24", 1), ("safety.clearance_m=30", 1), ("failsafe.link_s=77", 9)])
def test_legs_count_only_under_the_model_and_limits_that_shaped_them(cox, campaign, log, setting,
                                                                     evidence):
    cox(*campaign[0], "--set", setting, "--trials", 1, "--db", log)
    assert last_refit(log) == evidence


@pytest.mark.parametrize("change", ["model", "policy"])
def test_a_boats_incumbent_lapses_with_its_model_or_policy(cox, log, change):
    def incumbents():
        return sum(row["incumbent"] for row in cox.json("params", "list", "--db", log))

    rows(log, "UPDATE runs SET host = 'coxd'")
    cox("params", "approve", 1, "--db", log)
    assert incumbents() == 1
    if change == "model":
        made, = cox.json("params", "set", "vessel.turning_radius_m=24", "--db", log)
        cox("params", "approve", made["version"], "--db", log)
    else:
        rows(log, "INSERT INTO runs SELECT 99, host, name, simulated, software, seed, "
             "params_version, parameters, chart, NULL, started_utc_s, ending FROM runs LIMIT 1")
    assert incumbents() == 0


def test_a_set_that_was_barred_stays_so_after_a_restart(cox, campaign, write_setup, tmp_path, log):
    """Each candidate's turn comes on the second leg, which a fault breaks off."""
    course = campaign[0][1].read_text().replace("goal: {east_m: 0, north_m: 600}", (
        "waypoints: [{east_m: 0, north_m: 600}]\ngoal: {east_m: 0, north_m: 1000}\n"
        "faults: [{at_s: 215, for_s: 12, kind: radar_loss}]"))
    cox(*write_setup(course), "--trials", 6, "--db", tmp_path / "broken.db")
    (state, note), = rows(tmp_path / "broken.db",
                          "SELECT state, note FROM parameter_history WHERE state = 'reverted'")

    best, = (row for row in cox.json("params", "list", "--db", log) if row["incumbent"])
    rows(log, "INSERT INTO parameter_history (version, utc_s, state, author, note) "
         "VALUES (?, 0, ?, 'cox evolve', ?)", best["version"], state, note)
    result, = cox.json(*campaign[0], "--trials", 8, "--db", log)
    assert result["parameters"] == {"steering.proportional": 3.5, "steering.integral": 2}

    # The second candidate may or may not be the first one again.
    listed = cox.json("params", "list", "--db", tmp_path / "broken.db")
    assert [(row["legs"], row["scored_legs"]) for row in listed] in (
        [(4, 3), (2, 0)], [(4, 3), (1, 0), (1, 0)])
    assert listed[-1]["state"] == "reverted"
    cox("params", "approve", 1, "--db", tmp_path / "broken.db")
    approval = cox("params", "approve", 2, "--db", tmp_path / "broken.db")
    assert "no scored leg" in approval.stderr and " -> " in approval.stdout


def test_only_listed_algorithms_are_tried(cox, write_setup, tmp_path):
    arguments = write_setup(algorithms={"steering.controller": ["PID", "adrc"]}, prior_trials=0)
    result, = cox.json(*arguments, "--trials", 6, "--db", tmp_path / "log.db")
    assert "steering.controller" in result["parameters"]
    sets = [json.loads(text) for text, in rows(tmp_path / "log.db",
                                               "SELECT parameters FROM parameter_sets")]
    assert {values["steering.controller"] for values in sets} == {"pid", "adrc"}
    assert {values["planner.algorithm"] for values in sets} == {"rrt-star"}


def test_the_boats_feel_is_learned_and_the_model_left_alone(campaign):
    (feel,), = rows(campaign[2], "SELECT details -> '$.state.feel' FROM refits WHERE leg = 8")
    assert json.loads(feel)["turning_radius_m"] == pytest.approx(24, rel=0.15)
    assert json.loads(feel)["yaw_time_s"] == pytest.approx(2.4, rel=0.25)
    assert rows(campaign[2], """SELECT DISTINCT parameters ->> '$."vessel.turning_radius_m"'
                                FROM parameter_sets""") == [(17,)]


def test_it_switches_among_planners_avoiders_and_controllers(cox, campaign, write_setup, tmp_path):
    algorithms = {"planner.algorithm": ["rrt-star", "rrt", "astar", "dstar"],
                  "avoid.method": ["rollout", "ddpg", "d3qn", "ppo"],
                  "steering.controller": ["pid", "adrc"]}
    course = campaign[0][1].read_text() + (
        "traffic: [{east_m: 330, north_m: 200, course_deg: 0, speed_mps: 2, length_m: 12}]")
    arguments = write_setup(course, algorithms=algorithms, prior_trials=0, round_legs=20)
    log = tmp_path / "log.db"
    done = cox(*arguments, "--trials", 14, "--db", log, "--json")
    assert json.loads(done.stdout)["contacts"] == 0
    sailed = [json.loads(text) for text, in rows(
        log, "SELECT parameters FROM legs JOIN parameter_sets ON version = params_version")]
    for name in algorithms:
        assert len({values[name] for values in sailed}) > 1, name
    assert "rollout is used instead" not in done.stderr


def test_a_course_with_a_lasting_fault_fails_clearly(cox, campaign, write_setup):
    course = campaign[0][1].read_text() + "time_limit_s: 60\nfaults: [{at_s: 9, kind: gps_loss}]"
    assert "no leg of dogleg counts" in cox(*write_setup(course), "--trials", 2, code=1).stderr


@pytest.mark.parametrize("section, message", [
    ({"parameters": {"safety.clearance_m": {"min": 5, "max": 20}}}, "never evolves"),
    ({"parameters": {"planner.stepm": {"min": 5, "max": 20}}}, "nearest is 'planner.step_m'"),
    ({"parameters": {"planner.step_m": {"min": 1, "max": 20}}}, "within 5 to 2000"),
    ({"parameters": {"avoid.method": ["apf", "rollout"]}}, "under 'algorithms'"),
    ({"algorithms": {"steering.controller": ["pid", "lqr"]}}, "'lqr' is not one of pid, adrc"),
    ({"weights": {"helms": 1}}, "nearest is 'helm'"),
    ({"max_step": 2}, "max_step: 2 is out of range"),
])
def test_bad_settings_are_refused_with_their_line(cox, write_setup, section, message):
    stderr = cox(*write_setup(**section), "--trials", 1, code=2).stderr
    assert "vessel.yaml:1:" in stderr and message in stderr


def test_sets_are_approved_rolled_back_and_kept(cox, campaign, log):
    def params(*arguments, **options):
        return cox.json("params", *arguments, "--db", log, **options)

    best, = (row["version"] for row in params("list") if row["incumbent"])
    shown, = params("show", best)
    assert shown["origin"] == "evolution" and shown["evidence"]["encounter_suite"]
    assert shown["legs"] >= 2 and shown["parameters"].items() >= campaign[1]["parameters"].items()
    assert params("diff", best)[0]["from"] == 1
    params("rollback", code=1)
    params("approve", 1)
    params("approve", best, "--note", "steadier")
    params("reject", best, code=1)
    assert params("diff", 1, "baseline")[0]["changes"]["steering.proportional"]["from"] == 3.5
    assert params("rollback") == [{"version": 1, "state": "approved"}]
    params("rollback", code=1)
    after, = params("show", best)
    assert [(entry["state"], entry["note"]) for entry in after["history"][-2:]] == [
        ("approved", "steadier"), ("rejected", "rolled back")]
    assert after["parameters"] == shown["parameters"]
    assert "steadier" in cox("params", "show", best, "--db", log).stdout


def test_a_rejected_set_is_not_resumed(cox, campaign, log):
    best, = (row for row in cox.json("params", "list", "--db", log) if row["incumbent"])
    cox("params", "reject", best["version"], "--db", log)
    result, = cox.json(*campaign[0], "--trials", 8, "--db", log)
    assert result["parameters"] == {"steering.proportional": 3.5, "steering.integral": 2}


def test_a_set_survives_export_and_import(cox, log, tmp_path):
    made, = cox.json("params", "set", "planner.algorithm=astar", "guidance.lookahead_m=33.3",
                     "--db", log)
    exported = cox("params", "export", made["version"], "--db", log).stdout
    file = tmp_path / "set.json"
    file.write_text("\ufeff" + exported, newline="\r\n")
    imported, = cox.json("params", "import", file, "--db", log)
    assert imported == {"version": made["version"] + 1, "state": "proposed"}
    assert cox.json("params", "diff", made["version"], imported["version"],
                    "--db", log)[0]["changes"] == {}
    file.write_text(exported.replace('"version": 1', '"version": 2'))
    assert "later release" in cox("params", "import", file, "--db", log, code=2).stderr


@pytest.mark.parametrize("arguments, message", [
    (["show", 99], "no parameter set 99"),
    (["approve", "1.5"], "is not a set"),
    (["set", "guard.enabled=false"], "only the simulator"),
    (["set", "vessel.cruise_speed_mps=20"], "is above vessel.max_speed_mps"),
])
def test_bad_requests_are_refused(cox, log, arguments, message):
    assert message in cox("params", *arguments, "--db", log, code=2).stderr


def test_a_mistyped_log_is_not_created(cox, tmp_path):
    cox("params", "approve", 1, "--db", tmp_path / "typo.db", code=2)
    assert not (tmp_path / "typo.db").exists()


def test_identify_finds_the_true_hull_and_waits_for_approval(cox, log):
    result, = cox.json("identify", log, "--propose")
    model = result["parameters"]
    assert "vessel.max_speed_mps" in result["not_shown"]  # the log stays near the cruising speed
    assert model["vessel.turning_radius_m"] == pytest.approx(24, rel=0.15)
    assert model["vessel.yaw_time_s"] == pytest.approx(2.4, rel=0.25)
    assert result["held_out_legs"] == 2
    assert result["error"]["position_m"] < result["error_before"]["position_m"] / 2
    assert model["vessel.model_error_m"] >= result["error"]["position_m"]
    stored, = cox.json("params", "show", result["version"], "--db", log)
    assert (stored["origin"], stored["state"]) == ("identify", "proposed")


def test_identify_holds_out_legs_whole_or_else_stretches(cox, campaign, tmp_path):
    """A straight run also shows that one heading cannot tell the top speed from a current."""
    course, log = tmp_path / "straight.yaml", tmp_path / "log.db"
    course.write_text("origin: {lat: 29.8, lon: 122.6}\nsea: {state: 3}\n"
                      "start: {east_m: 0, north_m: 0, heading_deg: 0, speed_mps: 4.1}\n"
                      "goal: {east_m: 0, north_m: 1400}\n")
    for legs, split in (1, (4, 2, 0)), (2, (8, 4, 0)), (3, (12, 6, 1)):
        cox("sim", course, "--set", "avoid.method=rollout", "--seed", legs, "--db", log)
        result, = cox.json("identify", log)
        assert (result["fitted"], result["held_out"], result["held_out_legs"]) == split
        assert "vessel.max_speed_mps" in result["not_shown"]
        assert ("too few legs" in cox("identify", log).stdout) == (legs < 3)


def sail_square(cox, tmp_path, hull, *settings, **more):
    (tmp_path / "square.yaml").write_text(json.dumps({**square(hull), **more}))
    result, = cox.json("sim", tmp_path / "square.yaml", "--set", "avoid.method=rollout", *settings,
                       "--db", tmp_path / "square.db")
    return result, tmp_path / "square.db"


def test_identify_sees_the_turns_at_waypoints_and_a_hull_far_from_the_model(cox, tmp_path):
    _, log = sail_square(cox, tmp_path, {"turning_radius_m": 4, "yaw_time_s": 0.7})
    result, = cox.json("identify", log)
    assert result["parameters"]["vessel.turning_radius_m"] == pytest.approx(4, abs=1.5)
    assert result["error_before"]["position_m"] > 10 and result["error"]["position_m"] < 2


def test_identify_uses_what_was_sailed_without_the_shore_link(cox, tmp_path):
    sailed, log = sail_square(cox, tmp_path, {}, "--set", "failsafe.link_action=continue",
                              faults=[{"at_s": 1, "kind": "link_loss"}])
    assert sailed["failsafes"] == ["link"]
    result, = cox.json("identify", log)
    assert result["fitted"] + result["held_out"] >= 6


def test_the_models_error_widens_the_distances_kept(cox, campaign):
    _, course, _, vessel, *_ = campaign[0]
    plain, wide = (cox.json("sim", course, "--config", vessel, "--set", "steering.proportional=1",
                            "--set", f"vessel.model_error_m={error}")[0] for error in (0, 10))
    assert wide["clearance_m"] > plain["clearance_m"] + 8


def test_a_longer_route_is_not_taken_for_lost_ground(cox, source):
    """With this seed, a replan just after the start goes 500 m further round."""
    settings = ("avoid.method=rollout", "planner.algorithm=rrt", "planner.step_m=607",
                "planner.goal_bias=0.3")
    result, = cox.json("evolve", source / "config/scenarios/paper.yaml", "--seed", 11707,
                       "--trials", 0, "--laps", 1, *(f"--set={setting}" for setting in settings))
    assert result["initial_score"] > 30
