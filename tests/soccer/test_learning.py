import qarena
from qarena.lab.opponents.request import PlayRequest
from qarena.soccer import Robot
from qarena.tasks import soccer_team

SHORT = {"game.half_seconds": 20, "evaluation_rounds": 0}


def test_the_papers_signal_is_one_unit_for_each_action_however_long_it_touches():
    paper = soccer_team.Settings(goal=0, progress=0, collision=-1, no_collision=1)
    memory, paid = soccer_team.Memory(), []
    for touches in ([False] * 4, [False, True, True, False], [True] * 4):
        soccer_team.act(Robot(), memory)
        paid.append(sum(soccer_team.reward(Robot(touching=touch), paper, memory) for touch in touches))
    assert paid == [1, -1, -1]


def test_the_obstacle_task_is_learned_with_fewer_collisions_than_chance(tmp_path):
    result = qarena.train("soccer-avoid", rounds=600, settings={"evaluation_rounds": 100}, out=tmp_path).summary()
    trained, control = (result[side]["players"][0] for side in ("evaluation", "control"))
    assert trained["wins"] > 80 > 40 > control["wins"]
    assert trained["collisions"] < control["collisions"] / 2


def test_the_literal_learner_keeps_one_case_a_state_and_never_changes_its_action(tmp_path):
    run = qarena.train("soccer-classic", rounds=1, settings=SHORT, out=tmp_path)
    assert run.space.shape == (5, 5, 5, 5, 4)
    early = [case["first_action"] for case in run.learner.cases() if case["kind"] == "learned"]
    late = [c["first_action"] for c in qarena.train(resume=run, rounds=2).learner.cases() if c["kind"] == "learned"]
    assert 10 < len(early) < len(late) <= 625
    assert late[: len(early)] == early


def test_a_team_trains_against_an_earlier_run_and_itself(tmp_path):
    first = qarena.train("soccer-team", rounds=4, settings=SHORT, out=tmp_path / "first")
    second = qarena.train("soccer-team", vs=[first, "self"], rounds=4, settings=SHORT, out=tmp_path / "second")
    assert second.checkpoint.steps >= 4 * 1600
    assert [player["name"] for player in qarena.play(second, first, rounds=1)["players"]] == ["second", "first"]


def test_an_opponent_that_is_listed_several_times_is_evaluated_once(tmp_path):
    listed = ["scripted", "scripted", "shoot"]
    run = qarena.train("soccer-team", vs=listed, rounds=0, settings=SHORT | {"evaluation_rounds": 1}, out=tmp_path)
    assert run.recipe.opponents == listed
    assert [evaluation["opponent"] for evaluation in run.evaluations] == ["scripted", "shoot"]


def test_a_keeper_learns_its_drill_and_a_team_starts_from_it(tmp_path):
    quick = {"evaluation_rounds": 300, "learner.network.hidden": [32], "learner.decay_rounds": 4000}
    keeper = qarena.train("soccer-keeper", rounds=6000, settings=quick, out=tmp_path / "keeper", jobs=1)
    trained, control = (keeper.summary()[side]["players"][0] for side in ("evaluation", "control"))
    assert trained["saves"] > control["saves"] + 60
    assert PlayRequest.of([keeper], {}).game.name == "drill"
    assert PlayRequest.of([f"{keeper.folder}+intercept+shoot", "scripted"], {}).game.name == "soccer"
    settings = SHORT | {"learner.network.hidden": [32]}
    team = qarena.train("soccer-wheels", from_run=keeper, rounds=0, settings=settings, out=tmp_path / "team")
    assert (team.arrays["parameters"] == keeper.arrays["parameters"]).all()


def test_the_starter_learns_to_beat_the_random_team(tmp_path):
    _, recipe = qarena.new(tmp_path / "mine", "soccer")
    run = qarena.train(recipe, rounds=20, settings={"evaluation_rounds": 4}, out=tmp_path / "run")
    trained, control = (run.summary()[side]["players"] for side in ("evaluation", "control"))
    assert trained[0]["points"] == 12
    assert trained[0]["goals"] > 2 * control[0]["goals"]
