package qarena;

import robocode.AdvancedRobot;
import robocode.util.Utils;

/** A robot that only fills a place in the battle. The harness reads its senses and gives its orders. */
public class Driven extends AdvancedRobot {
    @Override
    public void run() {
        if (getRoundNum() == 0) {
            Utils.getRandom().nextInt(); // an exported robot draws its seed here, and both should get the same battle
        }
        while (true) {
            execute();
        }
    }
}
