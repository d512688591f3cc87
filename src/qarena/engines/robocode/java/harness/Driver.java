package qarena.harness;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Properties;
import robocode.control.BattleSpecification;
import robocode.control.RobocodeEngine;
import robocode.control.RobotSpecification;
import robocode.control.events.BattleAdaptor;
import robocode.control.events.BattleErrorEvent;
import robocode.control.events.BattleFinishedEvent;
import robocode.control.events.TurnEndedEvent;

/** The engine, which serves one request from Python after another. The working directory is its home. */
public final class Driver extends BattleAdaptor {
    private static final long HEARTBEAT_NANOS = 1_000_000_000L;

    final Properties request = new Properties();
    final Channel channel;
    final RobocodeEngine engine;

    private volatile Thread battleThread;
    private long lastHeartbeat = System.nanoTime();

    private Driver(Channel channel) {
        this.channel = channel;
        RobocodeEngine.setLogMessagesEnabled(false);
        engine = new RobocodeEngine(new File("").getAbsoluteFile());
        engine.addBattleListener(this);
    }

    /** Ends the process at any failure, since the engine's threads would keep it alive. */
    public static void main(String[] arguments) {
        PrintStream log = System.err;
        Thread.setDefaultUncaughtExceptionHandler((thread, error) -> {
            // The engine waits for ever for a battle thread that has died.
            error.printStackTrace(log);
            if (thread.getName().equals("Battle Thread")) {
                Runtime.getRuntime().halt(1);
            }
        });
        try {
            Channel channel = new Channel();
            ByteBuffer first = channel.receive(Channel.REQUEST); // only then are its robots in place
            Driver driver = new Driver(channel);
            for (ByteBuffer request = first; ; request = channel.receive(Channel.REQUEST)) {
                driver.serve(request);
            }
        } catch (Throwable error) {
            error.printStackTrace(log);
            Runtime.getRuntime().halt(1);
        }
    }

    private void serve(ByteBuffer text) throws IOException {
        request.clear();
        request.load(new ByteArrayInputStream(text.array(), 0, text.limit()));
        Internals.forgetRobots();
        switch (request.getProperty("program")) {
            case "record":
                Record.record(this);
                break;
            case "spar":
                Play.play(this, () -> new Spar(this));
                break;
            case "film":
                Play.play(this, () -> new Film(this));
                break;
            default:
                Play.play(this, () -> new Play(this));
        }
        channel.signal(Channel.DONE);
    }

    /** The robot or the team of this name, or null. Each call gives a new object, since the engine goes by identity. */
    RobotSpecification find(String className) {
        for (RobotSpecification robot : engine.getLocalRepository()) {
            if (className.equals(robot.getClassName())) {
                return robot;
            }
        }
        return null;
    }

    /** Plays a battle to its very end. The engine returns while it still closes jars, which the next battle may need. */
    void run(BattleSpecification battle, String starts, BattleAdaptor listener) {
        engine.addBattleListener(listener);
        engine.runBattle(battle, starts, true);
        engine.removeBattleListener(listener);
        try {
            battleThread.join();
        } catch (InterruptedException error) {
            throw new IllegalStateException(error);
        }
    }

    @Override
    public void onBattleFinished(BattleFinishedEvent event) {
        battleThread = Thread.currentThread();
    }

    void send(Json line) {
        byte[] text = line.toString().getBytes(StandardCharsets.US_ASCII);
        channel.send(Channel.REPORT, text, text.length);
    }

    void flush() {
        channel.flush();
    }

    @Override
    public void onTurnEnded(TurnEndedEvent event) {
        if (System.nanoTime() - lastHeartbeat > HEARTBEAT_NANOS) {
            lastHeartbeat = System.nanoTime();
            channel.signal(Channel.HEARTBEAT);
        }
    }

    @Override
    public void onBattleError(BattleErrorEvent event) {
        String withoutFrames = event.getError().replaceAll("\\R\\t.*", "");
        send(Json.typed("engine_error").put("text", withoutFrames.trim()));
        flush();
    }
}
