package qarena.exported;

import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.geom.Ellipse2D;
import java.awt.geom.Line2D;

/** Shows what the task draws in Robocode's paint view. The marks are as in qarena.core.sketch. */
final class Painting {
    private static final int POINT = 0;
    private static final int LINE = 1;
    private static final int MARK_NUMBERS = 6;
    private static final int MAX_MARKS = 500;
    private static final double POINT_RADIUS = 2;

    private static final double[] ROOM = new double[MAX_MARKS * MARK_NUMBERS];
    private static final double[] NO_ROOM = {};

    private Painting() {}

    /** Lets the task draw in this turn. */
    static void open(Sketch sketch) {
        sketch.numbers = ROOM;
    }

    /** Paints the marks, and takes the room away again in case nobody looks any more. */
    static void show(Sketch sketch, Graphics2D pen) {
        double[] marks = sketch.numbers;
        for (int at = 0; at < sketch.used; at += MARK_NUMBERS) {
            double x = marks[at + 2];
            double y = marks[at + 3];
            pen.setColor(new Color((int) marks[at + 1]));
            if (marks[at] == POINT) {
                pen.fill(circle(x, y, POINT_RADIUS));
            } else if (marks[at] == LINE) {
                pen.draw(new Line2D.Double(x, y, marks[at + 4], marks[at + 5]));
            } else {
                pen.draw(circle(x, y, marks[at + 4]));
            }
        }
        sketch.numbers = NO_ROOM;
    }

    private static Ellipse2D circle(double x, double y, double radius) {
        return new Ellipse2D.Double(x - radius, y - radius, 2 * radius, 2 * radius);
    }
}
