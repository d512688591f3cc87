package qarena.harness;

import static qarena.harness.Internals.call;
import static qarena.harness.Internals.get;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import robocode.Bullet;
import robocode.control.BattleSpecification;
import robocode.control.BattlefieldSpecification;
import robocode.control.RandomFactory;
import robocode.control.RobotSpecification;
import robocode.control.events.BattleAdaptor;
import robocode.control.events.RoundStartedEvent;
import robocode.control.events.TurnEndedEvent;
import robocode.control.events.TurnStartedEvent;
import robocode.control.snapshot.IRobotSnapshot;
import robocode.control.snapshot.IScoreSnapshot;

/** Plays each requested scenario as a battle of one round, and prints its trace. */
final class Record extends BattleAdaptor {
    private static final int FIRST_ROBOT_WORD = 6;

    private final Driver driver;
    private final String scenario;
    private final BattleSpecification rules;
    private final TurnOrder order;
    private final List<Seat> seats = new ArrayList<>();
    private Object battle;
    private List<Object> peers;
    private Events events;
    private List<Object> flying;
    private boolean decided;

    /** A scenario is: name, seed, width, height, cooling rate, inactivity time, and the robots or teams. */
    private Record(Driver driver, String scenario) {
        this.driver = driver;
        this.scenario = scenario;
        String[] words = scenario.split(" ");
        RobotSpecification[] robots = new RobotSpecification[words.length - FIRST_ROBOT_WORD];
        for (int i = 0; i < robots.length; i++) {
            String name = words[FIRST_ROBOT_WORD + i];
            robots[i] = Objects.requireNonNull(driver.find(name), "Robocode did not load " + name);
        }
        BattlefieldSpecification field =
                new BattlefieldSpecification(Integer.parseInt(words[2]), Integer.parseInt(words[3]));
        rules = new BattleSpecification(1, Long.parseLong(words[5]), Double.parseDouble(words[4]), field, robots);
        order = new TurnOrder(Long.parseLong(words[1]));
    }

    static void record(Driver driver) {
        for (String scenario : driver.request.getProperty("scenarios").split("\n")) {
            new Record(driver, scenario).play();
        }
    }

    private void play() {
        RandomFactory.setRandom(order);
        driver.run(rules, null, this);
    }

    @Override
    public void onRoundStarted(RoundStartedEvent event) {
        battle = Internals.battle();
        peers = get(battle, "robots");
        List<String> names = new ArrayList<>();
        List<Json> robots = new ArrayList<>();
        for (IRobotSnapshot robot : event.getStartSnapshot().getRobots()) {
            Seat seat = new Seat(peers.get(seats.size()), !robot.getName().startsWith("sample"));
            seats.add(seat);
            names.add(robot.getName());
            robots.add(seat.header(robot));
        }
        events = new Events(names);
        driver.send(Json.typed("header")
                .put("format", 1)
                .put("engine", driver.engine.getVersion())
                .put("scenario", scenario)
                .put("width", rules.getBattlefield().getWidth())
                .put("height", rules.getBattlefield().getHeight())
                .put("gun_cooling_rate", rules.getGunCoolingRate())
                .put("inactivity_time", rules.getInactivityTime())
                .put("fixed_order", false)
                .put("robots", robots));
        seats.forEach(Seat::await);
    }

    @Override
    public void onTurnStarted(TurnStartedEvent event) {
        if (!decided) {
            seats.forEach(Seat::startTurn);
            order.startTurn(() -> {
                flying = liveBullets();
                flying.forEach(this::number);
            });
        }
    }

    @Override
    public void onTurnEnded(TurnEndedEvent event) {
        if (decided) {
            return;
        }
        seats.forEach(Seat::await);
        int turn = event.getTurnSnapshot().getTurn();
        IRobotSnapshot[] robots = event.getTurnSnapshot().getRobots();
        List<Json> entries = new ArrayList<>();
        for (int i = 0; i < robots.length; i++) {
            entries.add(seats.get(i).endTurn(robots[i], events, turn));
        }
        List<Integer> robotOrder = new ArrayList<>();
        order.sorted(peers).forEach(peer -> robotOrder.add(peers.indexOf(peer)));
        List<Integer> bulletOrder = new ArrayList<>();
        order.sorted(flying).forEach(bullet -> bulletOrder.add(number(bullet)));
        List<Json> bullets = new ArrayList<>();
        liveBullets().forEach(bullet -> bullets.add(events.bullet(asRobotsSeeIt(bullet))));

        driver.send(Json.typed("turn")
                .put("turn", turn)
                .put("robot_order", robotOrder)
                .put("bullet_order", bulletOrder)
                .put("robots", entries)
                .put("bullets", bullets)
                .put("idle_turns", get(battle, "inactiveTurnCount"))
                .put("idle_energy", get(battle, "inactivityEnergy")));
        decided = new Sides(robots).living(robots).size() <= 1;
        if (decided) {
            List<Json> scores = new ArrayList<>();
            for (IRobotSnapshot robot : robots) {
                scores.add(score(robot.getScoreSnapshot()));
            }
            driver.send(Json.typed("result").put("turns", turn).put("scores", scores));
        }
    }

    /** In firing order. The engine's list also holds spent bullets and wrecks, while they explode. */
    private List<Object> liveBullets() {
        List<Object> live = new ArrayList<>(Internals.<List<Object>>get(battle, "bullets"));
        live.removeIf(bullet -> !Internals.<Boolean>call(bullet, "isActive"));
        return live;
    }

    private int number(Object bullet) {
        return events.number(call(call(bullet, "getOwner"), "getName"), call(bullet, "getBulletId"));
    }

    private static Bullet asRobotsSeeIt(Object bullet) {
        return new Bullet(
                call(bullet, "getHeading"),
                call(bullet, "getX"),
                call(bullet, "getY"),
                call(bullet, "getPower"),
                call(call(bullet, "getOwner"), "getName"),
                null,
                true,
                call(bullet, "getBulletId"));
    }

    private static Json score(IScoreSnapshot score) {
        return new Json()
                .put("total", score.getTotalScore())
                .put("survival", score.getTotalSurvivalScore())
                .put("last_survivor_bonus", score.getTotalLastSurvivorBonus())
                .put("bullet_damage", score.getTotalBulletDamageScore())
                .put("bullet_kill_bonus", score.getTotalBulletKillBonus())
                .put("ram_damage", score.getTotalRammingDamageScore())
                .put("ram_kill_bonus", score.getTotalRammingKillBonus())
                .put("firsts", score.getTotalFirsts())
                .put("seconds", score.getTotalSeconds())
                .put("thirds", score.getTotalThirds());
    }
}
