package qarena.exported;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import robocode.BattleEndedEvent;
import robocode.Bullet;
import robocode.BulletHitBulletEvent;
import robocode.BulletHitEvent;
import robocode.BulletMissedEvent;
import robocode.DeathEvent;
import robocode.Droid;
import robocode.HitByBulletEvent;
import robocode.HitRobotEvent;
import robocode.HitWallEvent;
import robocode.MessageEvent;
import robocode.RobotDeathEvent;
import robocode.ScannedRobotEvent;
import robocode.TeamRobot;
import robocode.WinEvent;
import robocode.util.Utils;

/**
 * Joins the translated Python to the game. Each turn it copies what the game tells into the Robot record, runs
 * the Python, and copies the record's orders back. It works nothing out itself.
 */
public abstract class Shell extends TeamRobot {
    // The kinds of event, as in qarena.games.tanks.events.
    private static final int WIN = 0;
    private static final int ROBOT_DEATH = 1;
    private static final int BULLET_MISSED = 2;
    private static final int BULLET_HIT_BULLET = 3;
    private static final int BULLET_HIT = 4;
    private static final int HIT_ROBOT = 5;
    private static final int HIT_WALL = 6;
    private static final int HIT_BY_BULLET = 7;
    private static final int SCANNED_ROBOT = 8;
    private static final int DEATH = 9;

    // A message is the sender's number, the receiver's or a negative one for all, and then the task's own numbers.
    private static final int ADDRESS = 2;

    // Robocode makes a new robot object for each round. Static fields last for the battle.
    private static final List<String> names = new ArrayList<>();
    private static Program program;
    private static Storage storage;
    private static Mates mates;

    /** Its place in its team. */
    protected int number;

    private final Event dropped = new Event();
    private Robot robot;
    private int matesDead;
    private boolean playing;
    private boolean roundOver;
    private boolean battleEnded;

    @Override
    public void run() {
        if (program == null) {
            prepareClasses();
            load();
        }
        robot = program.robot;
        program.begin_round.run();
        robot.number = number;
        robot.droid = this instanceof Droid;
        if (getTeammates() != null && getRoundNum() == 0) {
            broadcast(new double[0]); // a greeting
        }
        playing = true;
        try {
            while (!program.seat.last) {
                sense();
                program.take_turn.run();
                if (program.mind.sketch.used > 0) {
                    Painting.show(program.mind.sketch, getGraphics());
                    program.wipe_sketch.run();
                }
                obey();
            }
            while (true) { // until Robocode throws, so that saving skips no turn
                robot.event_count = 0;
                execute();
            }
        } finally {
            playing = false;
            saveIfDone();
        }
    }

    /** Java checks each class at its first use. That can cost a turn, but before the first there is time to spare. */
    private static void prepareClasses() {
        for (Class<?> each : Classes.ALL) {
            try {
                Class.forName(each.getName());
            } catch (ClassNotFoundException error) {
                throw new IllegalStateException(error);
            }
        }
    }

    /** Fails rather than play without its values. */
    private void load() {
        Program loaded = new Program(Storage.unpack(getDataFile("program.gz")));
        loaded.host.seed = Utils.getRandom().nextInt();
        Storage saved = Saved.storage(this, loaded);
        if (saved != null) {
            saved.load();
        }
        names.add(getName());
        mates = new Mates(getName(), getTeammates());
        program = loaded;
        storage = saved;
    }

    private void sense() {
        program.seat.last = roundOver;
        robot.time = getTime();
        robot.team_size = 1 + (getTeammates() == null ? 0 : mates.count());
        robot.mates_alive = robot.team_size - 1 - matesDead;
        robot.others = getOthers() - robot.mates_alive;
        robot.field_width = getBattleFieldWidth();
        robot.field_height = getBattleFieldHeight();
        robot.cooling_rate = getGunCoolingRate();
        robot.x = getX();
        robot.y = getY();
        robot.heading = getHeadingRadians();
        robot.gun_heading = getGunHeadingRadians();
        robot.radar_heading = getRadarHeadingRadians();
        robot.velocity = getVelocity();
        robot.energy = getEnergy();
        robot.gun_heat = getGunHeat();
        robot.distance_remaining = getDistanceRemaining();
        robot.turn_remaining = getTurnRemainingRadians();
        robot.gun_turn_remaining = getGunTurnRemainingRadians();
        robot.radar_turn_remaining = getRadarTurnRemainingRadians();
        robot.fire_power = 0;
        robot.force_scan = false;
    }

    /** Hands over the orders and waits a turn. The handlers below have run by the time it returns. */
    private void obey() {
        setAhead(robot.distance_remaining);
        setTurnRightRadians(robot.turn_remaining);
        setTurnGunRightRadians(robot.gun_turn_remaining);
        setTurnRadarRightRadians(robot.radar_turn_remaining);
        setMaxVelocity(robot.max_velocity);
        setMaxTurnRate(robot.max_turn_degrees);
        setAdjustGunForRobotTurn(robot.adjust_gun_for_body);
        setAdjustRadarForGunTurn(robot.adjust_radar_for_gun);
        setAdjustRadarForRobotTurn(robot.adjust_radar_for_body);
        if (robot.fire_power > 0) { // last, since a robot that has spent all its energy is not obeyed
            setFire(robot.fire_power);
        }
        if (robot.outbox.count > 0) {
            send(robot.outbox);
        }
        robot.event_count = robot.inbox.count = robot.inbox.used = 0;
        if (robot.force_scan) {
            scan();
        } else {
            execute();
        }
    }

    /** A task has one letter at most. It goes to all mates, since a robot does not know their numbers. */
    private void send(Outbox outbox) {
        double[] message = new double[ADDRESS + (int) outbox.used];
        message[0] = number;
        message[1] = outbox.letters[0].member;
        System.arraycopy(outbox.numbers, 0, message, ADDRESS, (int) outbox.used);
        outbox.count = 0;
        broadcast(message);
    }

    private void broadcast(double[] message) {
        try {
            broadcastMessage(message);
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    @Override
    public void onMessageReceived(MessageEvent event) {
        if (robot == null || !(event.getMessage() instanceof double[])) {
            return;
        }
        double[] message = (double[]) event.getMessage();
        mates.greet(event.getSender());
        Inbox inbox = robot.inbox;
        int size = message.length - ADDRESS;
        boolean fits = size >= 0 && inbox.count < inbox.letters.length && inbox.used + size <= inbox.numbers.length;
        if (fits && (message[1] < 0 || message[1] == number)) {
            Letter letter = inbox.letters[(int) inbox.count++];
            letter.member = (long) message[0];
            letter.start = inbox.used;
            letter.size = size;
            System.arraycopy(message, ADDRESS, inbox.numbers, (int) inbox.used, size);
            inbox.used += size;
        }
    }

    /** Robocode calls this in each turn in which the robot's paint view is on, before the task runs. */
    @Override
    public void onPaint(java.awt.Graphics2D unused) {
        if (program != null) {
            Painting.open(program.mind.sketch);
        }
    }

    /** The battle's end is announced before the last turn has been learned from, or long after. */
    private void saveIfDone() {
        if (battleEnded && !playing && storage != null) {
            try {
                storage.save();
            } catch (IOException error) {
                out.println("What was learned could not be saved: " + error);
            }
        }
    }

    @Override
    public void onBattleEnded(BattleEndedEvent ending) {
        battleEnded = true;
        saveIfDone();
    }

    /** The next event to fill in. Those for which the record has no room are dropped. */
    private Event add(int kind, String other) {
        if (robot == null) {
            return dropped;
        }
        if (!names.contains(other)) {
            names.add(other);
        }
        if (robot.event_count == robot.events.length || names.indexOf(other) >= robot.enemies.length) {
            return dropped;
        }
        Event event = robot.events[(int) robot.event_count++];
        event.clear();
        event.kind = kind;
        event.other = names.indexOf(other);
        robot.is_mate[names.indexOf(other)] = getTeammates() != null && mates.has(other);
        return event;
    }

    private static void describe(Shot shot, Bullet bullet) {
        shot.x = bullet.getX();
        shot.y = bullet.getY();
        shot.heading = bullet.getHeadingRadians();
        shot.power = bullet.getPower();
    }

    @Override
    public void onWin(WinEvent win) {
        roundOver = true;
        add(WIN, getName());
    }

    @Override
    public void onDeath(DeathEvent death) {
        roundOver = true;
        add(DEATH, getName());
    }

    @Override
    public void onRobotDeath(RobotDeathEvent death) {
        add(ROBOT_DEATH, death.getName());
        if (robot != null && mates.has(death.getName())) {
            matesDead++;
        }
    }

    @Override
    public void onBulletMissed(BulletMissedEvent miss) {
        describe(add(BULLET_MISSED, getName()).bullet, miss.getBullet());
    }

    @Override
    public void onBulletHitBullet(BulletHitBulletEvent hit) {
        Event event = add(BULLET_HIT_BULLET, hit.getHitBullet().getName());
        describe(event.bullet, hit.getBullet());
        describe(event.other_bullet, hit.getHitBullet());
    }

    @Override
    public void onBulletHit(BulletHitEvent hit) {
        Event event = add(BULLET_HIT, hit.getName());
        event.energy = hit.getEnergy();
        describe(event.bullet, hit.getBullet());
    }

    @Override
    public void onHitRobot(HitRobotEvent hit) {
        Event event = add(HIT_ROBOT, hit.getName());
        event.bearing = hit.getBearingRadians();
        event.energy = hit.getEnergy();
        event.my_fault = hit.isMyFault();
    }

    @Override
    public void onHitWall(HitWallEvent hit) {
        add(HIT_WALL, getName()).bearing = hit.getBearingRadians();
    }

    @Override
    public void onHitByBullet(HitByBulletEvent hit) {
        Event event = add(HIT_BY_BULLET, hit.getName());
        event.bearing = hit.getBearingRadians();
        describe(event.bullet, hit.getBullet());
    }

    @Override
    public void onScannedRobot(ScannedRobotEvent scan) {
        Event event = add(SCANNED_ROBOT, scan.getName());
        event.bearing = scan.getBearingRadians();
        event.distance = scan.getDistance();
        event.heading = scan.getHeadingRadians();
        event.velocity = scan.getVelocity();
        event.energy = scan.getEnergy();
    }
}
