package qarena.harness;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/**
 * A generator for the engine that makes all shuffles of a turn agree on one order of robots and one of bullets.
 *
 * <p>Each turn, every robot and bullet gets a random rank. When the engine starts a shuffle, the caller's name
 * tells which list it is, and the draws are chosen so that Collections.shuffle sorts that list by rank.
 */
final class TurnOrder extends Random {
    private static final long serialVersionUID = 1L;

    private final Map<Object, Double> ranks = new IdentityHashMap<>();
    private final Deque<Integer> draws = new ArrayDeque<>();
    private Runnable beforeFirstShuffle;

    TurnOrder(long seed) {
        super(seed);
    }

    /** Draws new orders. The turn's first shuffle comes after the shots are fired and before any has flown. */
    void startTurn(Runnable beforeFirstShuffle) {
        ranks.clear();
        this.beforeFirstShuffle = beforeFirstShuffle;
    }

    /** Robots or bullets in this turn's order. */
    List<Object> sorted(List<Object> items) {
        for (Object item : items) {
            ranks.computeIfAbsent(item, unranked -> nextDouble());
        }
        List<Object> sorted = new ArrayList<>(items);
        sorted.sort(Comparator.comparing(ranks::get));
        return sorted;
    }

    @Override
    public int nextInt(int bound) {
        if (beforeFirstShuffle != null) {
            beforeFirstShuffle.run();
            beforeFirstShuffle = null;
        }
        if (draws.isEmpty()) {
            plan(Internals.get(Internals.battle(), shuffledList()));
        }
        if (draws.size() != bound - 1) {
            throw new IllegalStateException("A shuffle did not draw as Collections.shuffle is documented to");
        }
        return draws.remove();
    }

    /** A shuffle fills the places from the last to the second, each by a swap with the place drawn. */
    private void plan(List<Object> items) {
        List<Object> goal = sorted(items);
        List<Object> current = new ArrayList<>(items);
        for (int place = goal.size() - 1; place > 0; place--) {
            int drawn = current.indexOf(goal.get(place));
            Collections.swap(current, place, drawn);
            draws.add(drawn);
        }
    }

    /** The battle's field that holds the list whose copy is being shuffled. */
    private static String shuffledList() {
        for (StackTraceElement caller : new Throwable().getStackTrace()) {
            switch (caller.getMethodName()) {
                case "getRobotsAtRandom":
                    return "robots";
                case "getBulletsAtRandom":
                    return "bullets";
                case "getDeathRobotsAtRandom":
                    return "deathRobots";
                default:
                    break;
            }
        }
        throw new IllegalStateException("The engine drew an integer outside its shuffles");
    }
}
