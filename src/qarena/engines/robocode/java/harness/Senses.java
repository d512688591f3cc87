package qarena.harness;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import robocode.Bullet;
import robocode.BulletHitBulletEvent;
import robocode.BulletHitEvent;
import robocode.BulletMissedEvent;
import robocode.DeathEvent;
import robocode.Event;
import robocode.HitByBulletEvent;
import robocode.HitRobotEvent;
import robocode.HitWallEvent;
import robocode.RobotDeathEvent;
import robocode.RobotStatus;
import robocode.ScannedRobotEvent;
import robocode.WinEvent;

/** One turn of a robot's senses as a row of numbers, which qarena.games.tanks.tape reads. */
final class Senses {
    // The kinds of event, in the order of qarena.games.tanks.events.
    private static final List<Class<?>> KINDS = Arrays.asList(
            WinEvent.class,
            RobotDeathEvent.class,
            BulletMissedEvent.class,
            BulletHitBulletEvent.class,
            BulletHitEvent.class,
            HitRobotEvent.class,
            HitWallEvent.class,
            HitByBulletEvent.class,
            ScannedRobotEvent.class,
            DeathEvent.class);
    private static final int MAX_EVENTS = 64;
    private static final int STATUS_NUMBERS = 15;
    private static final int EVENT_NUMBERS = 16;

    private final List<String> names = new ArrayList<>();
    private final ByteBuffer row = Channel.buffer(Double.BYTES * (STATUS_NUMBERS + MAX_EVENTS * EVENT_NUMBERS));

    /** Robots are numbered as an exported robot numbers them: itself, and then the others as it hears of them. */
    int number(String name) {
        if (!names.contains(name)) {
            names.add(name);
        }
        return names.indexOf(name);
    }

    void write(RobotStatus status, List<Event> events) {
        events.removeIf(event -> !KINDS.contains(event.getClass()));
        int count = Math.min(events.size(), MAX_EVENTS);
        row.clear();
        put(status.getTime(), status.getOthers(), status.getX(), status.getY());
        put(status.getHeadingRadians(), status.getGunHeadingRadians(), status.getRadarHeadingRadians());
        put(status.getVelocity(), status.getEnergy(), status.getGunHeat());
        put(status.getDistanceRemaining(), status.getTurnRemainingRadians());
        put(status.getGunTurnRemainingRadians(), status.getRadarTurnRemainingRadians(), count);
        events.subList(0, count).forEach(this::write);
    }

    void send(Channel channel) {
        channel.send(Channel.SENSES, row.array(), row.position());
        channel.flush();
    }

    /** Its kind, the other robot, bearing, distance, heading, velocity, energy, fault, and two bullets. */
    private void write(Event event) {
        int end = row.position() + Double.BYTES * EVENT_NUMBERS;
        put(KINDS.indexOf(event.getClass()));
        if (event instanceof ScannedRobotEvent) {
            ScannedRobotEvent scan = (ScannedRobotEvent) event;
            put(number(scan.getName()), scan.getBearingRadians(), scan.getDistance());
            put(scan.getHeadingRadians(), scan.getVelocity(), scan.getEnergy());
        } else if (event instanceof HitByBulletEvent) {
            HitByBulletEvent hit = (HitByBulletEvent) event;
            put(number(hit.getName()), hit.getBearingRadians(), 0, 0, 0, 0, 0);
            write(hit.getBullet());
        } else if (event instanceof HitWallEvent) {
            put(0, ((HitWallEvent) event).getBearingRadians());
        } else if (event instanceof HitRobotEvent) {
            HitRobotEvent ram = (HitRobotEvent) event;
            put(number(ram.getName()), ram.getBearingRadians(), 0, 0, 0, ram.getEnergy(), ram.isMyFault() ? 1 : 0);
        } else if (event instanceof BulletHitEvent) {
            BulletHitEvent hit = (BulletHitEvent) event;
            put(number(hit.getName()), 0, 0, 0, 0, hit.getEnergy(), 0);
            write(hit.getBullet());
        } else if (event instanceof BulletHitBulletEvent) {
            BulletHitBulletEvent crossing = (BulletHitBulletEvent) event;
            put(number(crossing.getHitBullet().getName()), 0, 0, 0, 0, 0, 0);
            write(crossing.getBullet());
            write(crossing.getHitBullet());
        } else if (event instanceof BulletMissedEvent) {
            put(0, 0, 0, 0, 0, 0, 0);
            write(((BulletMissedEvent) event).getBullet());
        } else if (event instanceof RobotDeathEvent) {
            put(number(((RobotDeathEvent) event).getName()));
        }
        while (row.position() < end) {
            row.putDouble(0);
        }
    }

    private void write(Bullet bullet) {
        put(bullet.getX(), bullet.getY(), bullet.getHeadingRadians(), bullet.getPower());
    }

    private void put(double... numbers) {
        for (double number : numbers) {
            row.putDouble(number);
        }
    }
}
