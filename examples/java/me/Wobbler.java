package me;

import robocode.AdvancedRobot;
import robocode.HitWallEvent;
import robocode.ScannedRobotEvent;
import robocode.util.Utils;

/** It circles its enemy, turns back at random, and aims ahead of it. examples/wobbler.py is the same robot. */
public class Wobbler extends AdvancedRobot {
    static final double DISTANCE = 250;
    static final double POWER = 2;
    static final double FLIP = 0.05;

    int way = 1;

    @Override
    public void run() {
        setAdjustGunForRobotTurn(true);
        setAdjustRadarForGunTurn(true);
        while (true) {
            turnRadarRightRadians(Double.POSITIVE_INFINITY);
        }
    }

    @Override
    public void onHitWall(HitWallEvent hit) {
        way = -way;
    }

    @Override
    public void onScannedRobot(ScannedRobotEvent enemy) {
        double direction = getHeadingRadians() + enemy.getBearingRadians();
        setTurnRadarRightRadians(2 * Utils.normalRelativeAngle(direction - getRadarHeadingRadians()));
        if (Math.random() < FLIP) {
            way = -way;
        }
        double sideways = enemy.getVelocity() * Math.sin(enemy.getHeadingRadians() - direction);
        setTurnGunRightRadians(Utils.normalRelativeAngle(direction + sideways / 14 - getGunHeadingRadians()));
        setFire(POWER);
        double inwards = way * (enemy.getDistance() - DISTANCE) / 600;
        setTurnRightRadians(Utils.normalRelativeAngle(enemy.getBearingRadians() + Math.PI / 2 - inwards));
        setAhead(100 * way);
    }
}
