package qarena.exported;

import java.math.BigDecimal;
import java.util.function.Supplier;

/** Python's meaning of the operations that Java lacks, or does differently. */
final class Py {
    static final double TAU = 2 * Math.PI;

    /** A negative index counts from the end. */
    static int index(long index, int length) {
        if (index < -length || index >= length) {
            throw failure("index {} is out of range for {} items", index, length);
        }
        return (int) (index < 0 ? index + length : index);
    }

    /** Whether a range with this step counts upwards. */
    static boolean rises(long step) {
        if (step == 0) {
            throw failure("the step of a range cannot be 0");
        }
        return step > 0;
    }

    /** a % b, which has the sign of b. */
    static double mod(double a, double b) {
        double rest = a % b;
        if (rest == 0) {
            return Math.copySign(0.0, b);
        }
        return (rest < 0) == (b < 0) ? rest : rest + b;
    }

    /** a // b, which agrees with mod even where a / b rounds to a whole number. */
    static double floorDiv(double a, double b) {
        double rest = a % b;
        double quotient = (a - rest) / b;
        if (rest != 0 && (rest < 0) != (b < 0)) {
            quotient -= 1;
        }
        return quotient == 0 ? Math.copySign(0.0, a / b) : Math.rint(quotient);
    }

    static long power(long base, long exponent) {
        if (exponent < 0) {
            throw failure("an int to the power {} is not an int", exponent);
        }
        long result = 1;
        for (; exponent > 0; exponent >>= 1, base *= base) {
            if ((exponent & 1) == 1) {
                result *= base;
            }
        }
        return result;
    }

    /** Unlike Math.min, this keeps the first of two equal numbers, such as 0.0 and -0.0. */
    static double min(double a, double b) {
        return b < a ? b : a;
    }

    static double max(double a, double b) {
        return b > a ? b : a;
    }

    static double min(double best, double... others) {
        for (double other : others) {
            best = min(best, other);
        }
        return best;
    }

    static double max(double best, double... others) {
        for (double other : others) {
            best = max(best, other);
        }
        return best;
    }

    static long min(long best, long... others) {
        for (long other : others) {
            best = Math.min(best, other);
        }
        return best;
    }

    static long max(long best, long... others) {
        for (long other : others) {
            best = Math.max(best, other);
        }
        return best;
    }

    /** Exact for powers of two. */
    static double log2(double x) {
        int exponent = Math.getExponent(x);
        boolean isPower = x > 0 && x == Math.scalb(1.0, exponent) && !Double.isInfinite(x);
        return isPower ? exponent : Math.log(x) / Math.log(2);
    }

    // Java 8's own toDegrees and toRadians round differently.

    static double degrees(double radians) {
        return radians * (180 / Math.PI);
    }

    static double radians(double degrees) {
        return degrees * (Math.PI / 180);
    }

    /** Each {} in the message is filled with one of the numbers. */
    static RuntimeException failure(String message, double... numbers) {
        for (double number : numbers) {
            boolean finite = Double.isFinite(number);
            String text = finite ? BigDecimal.valueOf(number).stripTrailingZeros().toPlainString() : "" + number;
            message = message.replaceFirst("\\{\\}", text);
        }
        return new IllegalStateException(message);
    }

    /** For a value that Python works out and drops. */
    static void ignore(Object value) {}

    static <T> T[] filled(T[] items, Supplier<T> maker) {
        for (int i = 0; i < items.length; i++) {
            items[i] = maker.get();
        }
        return items;
    }
}
