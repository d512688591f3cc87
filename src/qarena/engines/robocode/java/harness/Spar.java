package qarena.harness;

import static qarena.harness.Internals.call;

import java.nio.ByteBuffer;
import java.util.Arrays;
import robocode.control.events.BattleStartedEvent;
import robocode.control.events.RoundEndedEvent;
import robocode.control.events.RoundStartedEvent;
import robocode.control.events.TurnEndedEvent;

/**
 * A battle whose first robot is driven from Python. After each turn the engine sends that robot's senses and waits
 * for its orders. The senses of a round's deciding turn follow the round's report, and get no answer.
 */
final class Spar extends Play {
    private static final int HUNG_AFTER_TURNS = 20;

    private final Senses senses = new Senses();
    private int[] lateTurns;
    private Controls controls;
    private boolean driving;
    private boolean givenUp;

    Spar(Driver driver) {
        super(driver);
    }

    @Override
    public void onBattleStarted(BattleStartedEvent event) {
        super.onBattleStarted(event);
        lateTurns = new int[peers.size()];
        controls = new Controls(Internals.battle(), peers.get(0));
        senses.number(call(peers.get(0), "getName"));
    }

    @Override
    public void onRoundStarted(RoundStartedEvent event) {
        super.onRoundStarted(event);
        controls.take();
        driving = true;
        senses.write(controls.status(), controls.events());
        exchange();
    }

    @Override
    public void onTurnEnded(TurnEndedEvent event) {
        if (driving) {
            controls.endTurn(event.getTurnSnapshot().getTurn());
        }
        super.onTurnEnded(event);
        for (int robot = 1; robot < lateTurns.length; robot++) {
            passOverIfHung(robot);
        }
        if (driving) {
            senses.write(controls.status(), controls.events());
            if (isDecided()) {
                letGo();
            } else {
                exchange();
            }
        }
    }

    @Override
    public void onRoundEnded(RoundEndedEvent event) {
        super.onRoundEnded(event);
        Arrays.fill(lateTurns, 0);
        if (!givenUp) {
            senses.send(driver.channel);
        }
    }

    private void exchange() {
        senses.send(driver.channel);
        ByteBuffer orders = driver.channel.receive(Channel.ORDERS);
        if (orders != null) {
            controls.obey(orders);
        } else {
            givenUp = true;
            letGo();
            Internals.invoke(Internals.method(Internals.battle(), "stop"), Internals.battle(), false);
        }
    }

    private void letGo() {
        driving = false;
        controls.giveBack();
    }

    /** The engine would wait out the whole time limit in every turn for a robot that never acts again. */
    private void passOverIfHung(int robot) {
        Object peer = peers.get(robot);
        if (controls.isSleeping(peer)) {
            if (lateTurns[robot] >= HUNG_AFTER_TURNS) {
                controls.setRunning(peer, true);
            }
            lateTurns[robot] = 0;
        } else if (Internals.<Boolean>call(peer, "isRunning") && ++lateTurns[robot] >= HUNG_AFTER_TURNS) {
            controls.setRunning(peer, false);
        }
    }
}
