package qarena.harness;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.sf.robocode.security.HiddenAccess;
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
import robocode.ScannedRobotEvent;
import robocode.StatusEvent;
import robocode.WinEvent;

/** Writes one round's events and bullets as a trace has them, with numbers in place of the engine's names. */
final class Events {
    private final List<String> robotNames;
    private final Map<String, Integer> bulletNumbers = new HashMap<>();

    Events(List<String> robotNames) {
        this.robotNames = robotNames;
    }

    /** A bullet's number, counted in the order in which bullets are first seen here. */
    int number(String owner, int engineId) {
        return bulletNumbers.computeIfAbsent(owner + "/" + engineId, unseen -> bulletNumbers.size());
    }

    Json bullet(Bullet bullet) {
        return new Json()
                .put("id", number(bullet.getName(), bullet.hashCode()))
                .put("owner", robotNames.indexOf(bullet.getName()))
                .put("x", bullet.getX())
                .put("y", bullet.getY())
                .put("heading", bullet.getHeadingRadians())
                .put("power", bullet.getPower());
    }

    /** One robot's events of one turn, in the order in which its handlers get them. */
    static List<Event> inOrder(List<Event> raised, long turn) {
        // Scans compare inconsistently, so their order depends on all that is sorted with them: the status too.
        List<Event> queue = new ArrayList<>();
        queue.add(new StatusEvent(null));
        queue.addAll(raised);
        for (Event event : queue) {
            HiddenAccess.setDefaultPriority(event);
            HiddenAccess.setEventTime(event, turn);
        }
        Collections.sort(queue);
        return queue;
    }

    List<Json> sorted(List<Event> raised, long turn) {
        List<Json> written = new ArrayList<>();
        for (Event event : inOrder(raised, turn)) {
            Json json = write(event);
            if (json != null) {
                written.add(json);
            }
        }
        return written;
    }

    /** The engine's team messages, each with its sender and its numbers. */
    List<Json> messages(List<Object> delivered) {
        List<Json> written = new ArrayList<>();
        for (Object message : delivered) {
            int sender = robotNames.indexOf(Internals.<String>get(message, "sender"));
            written.add(new Json().put("robot", sender).put("numbers", numbersIn(Internals.get(message, "message"))));
        }
        return written;
    }

    /** Serialised, both a scripted robot's pair of numbers and the samples' Point end with their two doubles. */
    private static List<Double> numbersIn(byte[] message) {
        if (new String(message, StandardCharsets.ISO_8859_1).contains("RobotColors")) {
            return Collections.emptyList();
        }
        ByteBuffer end = ByteBuffer.wrap(message, message.length - 2 * Double.BYTES, 2 * Double.BYTES);
        return Arrays.asList(end.getDouble(), end.getDouble());
    }

    private Json about(String type, String robot) {
        return Json.typed(type).put("robot", robotNames.indexOf(robot));
    }

    /** Null for the kinds that traces leave out. */
    private Json write(Event event) {
        if (event instanceof ScannedRobotEvent) {
            ScannedRobotEvent scan = (ScannedRobotEvent) event;
            return about("scanned_robot", scan.getName())
                    .put("bearing", scan.getBearingRadians())
                    .put("distance", scan.getDistance())
                    .put("heading", scan.getHeadingRadians())
                    .put("velocity", scan.getVelocity())
                    .put("energy", scan.getEnergy());
        }
        if (event instanceof HitWallEvent) {
            return Json.typed("hit_wall").put("bearing", ((HitWallEvent) event).getBearingRadians());
        }
        if (event instanceof HitRobotEvent) {
            HitRobotEvent ram = (HitRobotEvent) event;
            return about("hit_robot", ram.getName())
                    .put("bearing", ram.getBearingRadians())
                    .put("energy", ram.getEnergy())
                    .put("my_fault", ram.isMyFault());
        }
        if (event instanceof HitByBulletEvent) {
            HitByBulletEvent hit = (HitByBulletEvent) event;
            return about("hit_by_bullet", hit.getName())
                    .put("bearing", hit.getBearingRadians())
                    .put("bullet", bullet(hit.getBullet()));
        }
        if (event instanceof BulletHitEvent) {
            BulletHitEvent hit = (BulletHitEvent) event;
            return about("bullet_hit", hit.getName())
                    .put("energy", hit.getEnergy())
                    .put("bullet", bullet(hit.getBullet()));
        }
        if (event instanceof BulletMissedEvent) {
            return Json.typed("bullet_missed").put("bullet", bullet(((BulletMissedEvent) event).getBullet()));
        }
        if (event instanceof BulletHitBulletEvent) {
            BulletHitBulletEvent crossing = (BulletHitBulletEvent) event;
            return Json.typed("bullet_hit_bullet")
                    .put("bullet", bullet(crossing.getBullet()))
                    .put("other", bullet(crossing.getHitBullet()));
        }
        if (event instanceof RobotDeathEvent) {
            return about("robot_death", ((RobotDeathEvent) event).getName());
        }
        if (event instanceof DeathEvent) {
            return Json.typed("death");
        }
        return event instanceof WinEvent ? Json.typed("win") : null;
    }
}
