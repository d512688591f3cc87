package qarena;

import static robocode.util.Utils.normalRelativeAngle;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import robocode.MessageEvent;
import robocode.ScannedRobotEvent;
import robocode.TeamRobot;

/**
 * Makes random calls of every kind and prints each one, for the recorder.
 *
 * <p>Chance alone seldom rams or hits, so each robot also has habits, drawn anew now and then. Its start is its
 * seed. Whatever it aims at it misses by a random hair, which keeps last-bit ties rare.
 */
public class Scripted extends TeamRobot {
    private static final double QUARTER_TURN = Math.PI / 2;
    private static final int HABIT_TURNS = 150;

    private enum Drive { WANDER, CHARGE, BACK_INTO, SQUARE, THROTTLE, COAST }

    private enum Gun { AIM, SPRAY, SILENT }

    private enum Radar { LOCK, SPIN, GLANCE }

    private Random random;
    private Drive drive;
    private Gun gun;
    private Radar radar;
    private double enemyDirection;
    private long seenAt = Long.MIN_VALUE;

    @Override
    public void run() {
        random = new Random(Double.doubleToLongBits(getX()) ^ Double.doubleToLongBits(getHeadingRadians()));
        boolean peaceful = chance(0.3); // so that some rounds last until the inactivity zap
        while (true) {
            if (getTime() % HABIT_TURNS == 0) {
                drive = any(Drive.values());
                gun = peaceful ? Gun.SILENT : any(Gun.AIM, Gun.AIM, Gun.SPRAY, Gun.SILENT);
                radar = any(Radar.LOCK, Radar.LOCK, Radar.SPIN, Radar.GLANCE);
            }
            drive();
            shoot();
            look();
            fiddle();
            while (getTeammates() != null && chance(0.2)) {
                tell(chance(0.5) ? null : any(getTeammates()));
            }
            if (chance(0.03)) {
                out.println("[\"scan\"]");
                scan();
            } else {
                execute();
            }
        }
    }

    @Override
    public void onScannedRobot(ScannedRobotEvent scan) {
        if (seenAt != getTime()) { // the nearest comes first
            seenAt = getTime();
            enemyDirection = getHeadingRadians() + scan.getBearingRadians();
        }
    }

    @Override
    public void onMessageReceived(MessageEvent event) {
        if (seenAt < 0 && event.getMessage() instanceof double[]) {
            double[] place = (double[]) event.getMessage();
            enemyDirection = Math.atan2(place[0] - getX(), place[1] - getY());
        }
    }

    /** Sends a place in the direction of the robot that it saw last. With no name, all mates get it. */
    private void tell(String mate) {
        double[] place = {getX() + 200 * Math.sin(enemyDirection), getY() + 200 * Math.cos(enemyDirection)};
        String name = mate == null ? "null" : '"' + mate + '"';
        out.println("[\"sendMessage\"," + name + "," + Arrays.toString(place) + "]");
        try {
            sendMessage(mate, place);
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    private void drive() {
        switch (drive) {
            case WANDER:
                if (chance(0.08)) {
                    move(within(300));
                }
                if (chance(0.08)) {
                    turnBody(within(Math.PI));
                }
                break;
            case CHARGE:
                turnBody(towardsEnemy(getHeadingRadians()));
                move(100);
                break;
            case BACK_INTO:
                turnBody(towardsEnemy(getHeadingRadians() + Math.PI));
                move(-100);
                break;
            case SQUARE: // along the axes, where headings snap and walls are met head on
                if (chance(0.04)) {
                    turnBody(normalRelativeAngle(random.nextInt(4) * QUARTER_TURN - getHeadingRadians()));
                    move(any(Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, 500.0));
                }
                break;
            case THROTTLE: // reversing through zero, and stops too short to brake for
                if (chance(0.2)) {
                    move(any(within(3), within(30), within(200), 0.0));
                }
                break;
            default:
                break;
        }
    }

    private void shoot() {
        if (gun == Gun.AIM) {
            turnGun(towardsEnemy(getGunHeadingRadians()));
        } else if (chance(0.1)) {
            turnGun(chance(0.1) ? Double.NEGATIVE_INFINITY : within(4));
        }
        if (gun != Gun.SILENT && chance(0.15)) {
            order("setFire", this::setFire, any(3.0, 1.0, 1.5 + within(2), 1.5 + within(2)));
            if (chance(0.05)) {
                order("setFire", this::setFire, 2.0); // a second shot in one turn is dropped
            }
        }
    }

    private void look() {
        if (radar == Radar.LOCK && seenAt == getTime()) {
            turnRadar(2 * towardsEnemy(getRadarHeadingRadians()));
        } else if (radar != Radar.GLANCE) {
            turnRadar(Double.POSITIVE_INFINITY);
        } else if (chance(0.15)) {
            turnRadar(within(6));
        }
    }

    /** Limits, flags, and stopping. */
    private void fiddle() {
        if (chance(0.02)) {
            order("setMaxVelocity", this::setMaxVelocity, any(8.0, 8.0, within(10)));
        }
        if (chance(0.02)) {
            order("setMaxTurnRate", this::setMaxTurnRate, any(10.0, 10.0, within(13)));
        }
        toggle("setAdjustGunForRobotTurn", this::setAdjustGunForRobotTurn);
        toggle("setAdjustRadarForGunTurn", this::setAdjustRadarForGunTurn);
        toggle("setAdjustRadarForRobotTurn", this::setAdjustRadarForRobotTurn);
        toggle("setStop", this::setStop);
        if (chance(0.03)) {
            out.println("[\"setResume\"]");
            setResume();
        }
    }

    private void move(double distance) {
        order("setAhead", this::setAhead, distance);
    }

    private void turnBody(double angle) {
        order("setTurnRightRadians", this::setTurnRightRadians, angle);
    }

    private void turnGun(double angle) {
        order("setTurnGunRightRadians", this::setTurnGunRightRadians, angle);
    }

    private void turnRadar(double angle) {
        order("setTurnRadarRightRadians", this::setTurnRadarRightRadians, angle);
    }

    private void order(String name, DoubleConsumer call, double amount) {
        out.println("[\"" + name + "\"," + Double.toString(amount).replace("Infinity", "1e999") + "]");
        call.accept(amount);
    }

    private void toggle(String name, Consumer<Boolean> call) {
        if (chance(0.01)) {
            boolean flag = random.nextBoolean();
            out.println("[\"" + name + "\"," + flag + "]");
            call.accept(flag);
        }
    }

    private double towardsEnemy(double heading) {
        return normalRelativeAngle(enemyDirection - heading) + within(0.02);
    }

    private boolean chance(double probability) {
        return random.nextDouble() < probability;
    }

    private double within(double limit) {
        return limit * (2 * random.nextDouble() - 1);
    }

    @SafeVarargs
    private final <T> T any(T... options) {
        return options[random.nextInt(options.length)];
    }
}
