package qarena.harness;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import robocode.control.events.BattleStartedEvent;
import robocode.control.events.RoundStartedEvent;
import robocode.control.events.TurnEndedEvent;
import robocode.control.snapshot.IBulletSnapshot;
import robocode.control.snapshot.IRobotSnapshot;
import robocode.control.snapshot.ITurnSnapshot;

/** A battle that also reports each turn of its last round, up to the one that decides it. */
final class Film extends Play {
    private int lastRound;

    Film(Driver driver) {
        super(driver);
    }

    @Override
    public void onBattleStarted(BattleStartedEvent event) {
        super.onBattleStarted(event);
        lastRound = event.getBattleRules().getNumRounds() - 1;
    }

    @Override
    public void onRoundStarted(RoundStartedEvent event) {
        super.onRoundStarted(event);
        show(event.getStartSnapshot());
    }

    @Override
    public void onTurnEnded(TurnEndedEvent event) {
        if (!isDecided()) {
            show(event.getTurnSnapshot());
        }
        super.onTurnEnded(event);
    }

    private void show(ITurnSnapshot turn) {
        if (turn.getRound() != lastRound) {
            return;
        }
        List<Object> tanks = new ArrayList<>();
        for (IRobotSnapshot robot : turn.getRobots()) {
            tanks.add(Arrays.asList(
                    robot.getState().isAlive(),
                    robot.getX(),
                    robot.getY(),
                    robot.getBodyHeading(),
                    robot.getGunHeading(),
                    robot.getRadarHeading(),
                    robot.getEnergy(),
                    robot.isDroid()));
        }
        List<Object> flying = new ArrayList<>();
        List<Object> hits = new ArrayList<>();
        for (IBulletSnapshot bullet : turn.getBullets()) {
            String state = bullet.getState().name();
            if (bullet.getState().isActive()) {
                flying.add(Arrays.asList(
                        bullet.getOwnerIndex(), bullet.getX(), bullet.getY(), bullet.getHeading(), bullet.getPower()));
            } else if ((state.equals("HIT_VICTIM") || state.equals("HIT_BULLET")) && bullet.getFrame() == 0) {
                int victim = state.equals("HIT_VICTIM") ? bullet.getVictimIndex() : -1;
                hits.add(Arrays.asList(
                        bullet.getOwnerIndex(), victim, bullet.getPaintX(), bullet.getPaintY(), bullet.getPower()));
            }
        }
        driver.send(Json.typed("frame")
                .put("turn", turn.getTurn())
                .put("tanks", tanks)
                .put("bullets", flying)
                .put("hits", hits));
    }
}
