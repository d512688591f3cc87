package qarena.exported;

import java.util.HashSet;
import java.util.Set;

/**
 * Tells mates from enemies. Before 1.9.4.2, Robocode lists a robot's mates with wrong numbers after their names, and
 * often the robot itself among them. So exported robots greet each other, and the list counts only for other robots.
 */
final class Mates {
    private final String ownClass;
    private final Set<String> listed = new HashSet<>();
    private final Set<String> greeted = new HashSet<>();

    Mates(String ownName, String[] teammates) {
        ownClass = classOf(ownName);
        for (String name : teammates == null ? new String[0] : teammates) {
            if (!classOf(name).equals(ownClass)) {
                listed.add(name);
            }
        }
    }

    void greet(String name) {
        greeted.add(name);
    }

    boolean has(String name) {
        if (greeted.stream().anyMatch(mate -> classOf(mate).equals(classOf(name)))) {
            return greeted.contains(name);
        }
        return listed.contains(name) || listed.contains(name + " (1)");
    }

    long count() {
        return listed.size() + greeted.stream().filter(mate -> classOf(mate).equals(ownClass)).count();
    }

    private static String classOf(String name) {
        return name.endsWith(")") ? name.substring(0, name.lastIndexOf(" (")) : name;
    }
}
