package qarena.harness;

import java.util.ArrayList;
import java.util.List;
import robocode.control.snapshot.IRobotSnapshot;

/** A battle's teams and lone robots, numbered in the order in which they were entered. */
final class Sides {
    /** The side of each robot. */
    final List<Integer> ofRobots = new ArrayList<>();
    /** The name of each side's first robot. */
    final List<String> names = new ArrayList<>();

    Sides(IRobotSnapshot[] robots) {
        for (int i = 0; i < robots.length; i++) {
            int team = robots[i].getTeamIndex();
            if (i == 0 || team < 0 || team != robots[i - 1].getTeamIndex()) {
                names.add(robots[i].getName());
            }
            ofRobots.add(names.size() - 1);
        }
    }

    /** The sides that have a living robot. */
    List<Integer> living(IRobotSnapshot[] robots) {
        List<Integer> living = new ArrayList<>();
        for (int i = 0; i < robots.length; i++) {
            if (robots[i].getState().isAlive() && !living.contains(ofRobots.get(i))) {
                living.add(ofRobots.get(i));
            }
        }
        return living;
    }
}
