from qarena import soccer


def steer(robot):
    if robot.call == 1:
        soccer.place_at(robot, -0.3 - 0.15 * robot.number, 0.3, 0.5)
    soccer.perform(robot, 3 if robot.number == 0 else 0)
