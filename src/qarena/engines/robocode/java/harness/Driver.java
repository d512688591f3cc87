package qarena.harness;

import java.io.BufferedOutputStream;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.Properties;
import java.util.function.Consumer;
import robocode.control.RobocodeEngine;
import robocode.control.RobotSpecification;
import robocode.control.events.BattleAdaptor;
import robocode.control.events.BattleErrorEvent;
import robocode.control.events.TurnEndedEvent;

/**
 * The engine and the link to Python. The working directory is the engine's home and holds the request.
 * Standard output carries a JSON object a line, and an empty line each second while turns are being played.
 */
final class Driver extends BattleAdaptor {
    private static final long HEARTBEAT_NANOS = 1_000_000_000L;

    final Properties request = new Properties();
    final RobocodeEngine engine;

    private final PrintStream out =
            new PrintStream(new BufferedOutputStream(new FileOutputStream(FileDescriptor.out), 1 << 16));
    private long lastHeartbeat = System.nanoTime();

    private Driver() throws IOException {
        try (InputStream file = new FileInputStream("request.properties")) {
            request.load(file);
        }
        RobocodeEngine.setLogMessagesEnabled(false);
        engine = new RobocodeEngine(new File("").getAbsoluteFile());
        engine.addBattleListener(this);
    }

    /** Runs a program and ends the process, which the engine's threads would otherwise keep alive. */
    static void run(Consumer<Driver> program) {
        PrintStream log = System.err;
        System.setOut(log);
        haltWhenInputCloses();
        Thread.setDefaultUncaughtExceptionHandler((thread, error) -> {
            // The engine waits for ever for a battle thread that has died.
            error.printStackTrace(log);
            if (thread.getName().equals("Battle Thread")) {
                Runtime.getRuntime().halt(1);
            }
        });
        try {
            Driver driver = new Driver();
            program.accept(driver);
            driver.flush();
            Runtime.getRuntime().halt(0);
        } catch (Throwable error) {
            error.printStackTrace(log);
            Runtime.getRuntime().halt(1);
        }
    }

    /** Python holds our input open and writes nothing, so its end means that Python has gone. */
    private static void haltWhenInputCloses() {
        InputStream input = new FileInputStream(FileDescriptor.in);
        Thread watch = new Thread(() -> {
            try {
                input.read();
            } catch (IOException broken) {
                // A broken pipe means the same.
            }
            Runtime.getRuntime().halt(1);
        });
        watch.setDaemon(true);
        watch.start();
    }

    /** The robot of this class, or null. Each call gives a new object, since the engine goes by identity. */
    RobotSpecification find(String className) {
        for (RobotSpecification robot : engine.getLocalRepository()) {
            if (className.equals(robot.getClassName())) {
                return robot;
            }
        }
        return null;
    }

    void send(Json line) {
        out.print(line + "\n");
    }

    void flush() {
        out.flush();
    }

    @Override
    public void onTurnEnded(TurnEndedEvent event) {
        if (System.nanoTime() - lastHeartbeat > HEARTBEAT_NANOS) {
            lastHeartbeat = System.nanoTime();
            out.print("\n");
            flush();
        }
    }

    @Override
    public void onBattleError(BattleErrorEvent event) {
        String withoutFrames = event.getError().replaceAll("\\R\\t.*", "");
        send(Json.typed("engine_error").put("text", withoutFrames.trim()));
    }
}
