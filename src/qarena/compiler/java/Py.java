package qarena.exported;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.StringTokenizer;
import java.util.WeakHashMap;
import java.util.function.Supplier;

/** Python's meaning of the operations that Java lacks, or does differently. */
final class Py {
    static final double TAU = 2 * Math.PI;

    static boolean addOverflows(long a, long b) {
        return ((a ^ (a + b)) & (b ^ (a + b))) < 0;
    }

    static boolean subOverflows(long a, long b) {
        return ((a ^ b) & (a ^ (a - b))) < 0;
    }

    static boolean mulOverflows(long a, long b) {
        boolean bothSmall = (Math.abs(a) | Math.abs(b)) >>> 31 == 0;
        return !bothSmall && b != 0 && (a * b / b != a || (a == Long.MIN_VALUE && b == -1));
    }

    /** Math.pow makes NaN of 1 to the power NaN, and of 1 or -1 to an infinite power. */
    static double pow(double base, double exponent) {
        return base == 1 || (base == -1 && Double.isInfinite(exponent)) ? 1 : Math.pow(base, exponent);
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

    static long min(long a, long b) {
        return Math.min(a, b);
    }

    static long max(long a, long b) {
        return Math.max(a, b);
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
    static RuntimeException failure(String place, String message, double... numbers) {
        for (double number : numbers) {
            String text = Double.isNaN(number) ? "nan" : number > 0 ? "inf" : "-inf";
            if (Double.isFinite(number)) {
                text = new BigDecimal(number, new MathContext(15)).stripTrailingZeros().toPlainString();
            }
            message = message.replaceFirst("\\{\\}", text);
        }
        return new IllegalStateException(place + message);
    }

    /** For a value that Python works out and drops. */
    static void ignore(Object value) {}

    /** A list that is made while playing. */
    @SuppressWarnings("serial")
    static final class Items extends ArrayList<Object> {
        Items with(Object item) {
            add(item);
            return this;
        }

        Object pop() {
            return remove(size() - 1);
        }
    }

    /** For each routine, the records that its waiting generator uses. */
    private static final Map<Object, Map<Long, Object>> HELD = new WeakHashMap<>();

    static long hold(Object routine, long slot, Object record) {
        HELD.computeIfAbsent(routine, key -> new HashMap<>()).put(slot, record);
        return 0;
    }

    static Object held(Object routine, long slot) {
        return HELD.computeIfAbsent(routine, key -> new HashMap<>()).get(slot);
    }

    /** Puts the numbers in these texts in an array, which may be one of arrays. */
    static <T> T fill(T array, String... texts) {
        fillFrom(array, new StringTokenizer(String.join(" ", texts)));
        return array;
    }

    private static void fillFrom(Object array, StringTokenizer numbers) {
        if (array instanceof double[]) {
            Arrays.setAll((double[]) array, i -> Double.parseDouble(numbers.nextToken()));
        } else if (array instanceof long[]) {
            Arrays.setAll((long[]) array, i -> Long.parseLong(numbers.nextToken()));
        } else if (array instanceof boolean[]) {
            boolean[] flags = (boolean[]) array;
            for (int i = 0; i < flags.length; i++) {
                flags[i] = Double.parseDouble(numbers.nextToken()) != 0;
            }
        } else {
            for (Object row : (Object[]) array) {
                fillFrom(row, numbers);
            }
        }
    }

    static <T> T[] filled(T[] items, Supplier<T> maker) {
        for (int i = 0; i < items.length; i++) {
            items[i] = maker.get();
        }
        return items;
    }
}
