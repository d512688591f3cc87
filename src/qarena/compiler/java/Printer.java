package qarena.exported;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes values to the robot's console as Python's format() would. */
final class Printer {
    private static final Pattern SPEC =
            Pattern.compile("(?:(.)?([<>^]))?([-+ ]?)(0?)(\\d*)(,?)(?:\\.(\\d+))?([defgs%]?)", Pattern.DOTALL);

    private final String fill, align, sign, type;
    private final boolean zeros, commas;
    private final int width, precision;

    private Printer(String spec) {
        Matcher parts = SPEC.matcher(spec);
        parts.matches();
        zeros = !parts.group(4).isEmpty();
        fill = parts.group(1) != null ? parts.group(1) : zeros ? "0" : " ";
        align = parts.group(2);
        sign = parts.group(3).replace("-", "");
        width = parts.group(5).isEmpty() ? 0 : Integer.parseInt(parts.group(5));
        commas = !parts.group(6).isEmpty();
        precision = parts.group(7) == null ? -1 : Integer.parseInt(parts.group(7));
        type = parts.group(8);
    }

    static void say(String text, String spec) {
        Printer format = new Printer(spec);
        boolean isCut = format.precision >= 0 && format.precision < length(text);
        format.write("", isCut ? text.substring(0, text.offsetByCodePoints(0, format.precision)) : text, "<");
    }

    /** A text as a record's field holds it. */
    static void say(long[] words, String spec) {
        ByteBuffer bytes = ByteBuffer.allocate(8 * words.length).order(ByteOrder.LITTLE_ENDIAN);
        bytes.asLongBuffer().put(words);
        say(new String(bytes.array(), StandardCharsets.UTF_8).replace("\0", ""), spec);
    }

    static void say(boolean flag, String spec) {
        if (spec.isEmpty()) {
            say(flag ? "True" : "False", spec);
        } else {
            say(flag ? 1L : 0L, spec);
        }
    }

    static void say(long number, String spec) {
        Printer format = new Printer(spec);
        if (format.type.isEmpty() || format.type.equals("d")) {
            format.writeNumber(number < 0, Long.toString(number).replace("-", ""));
        } else {
            say((double) number, spec);
        }
    }

    static void say(double number, String spec) {
        Printer format = new Printer(spec);
        boolean isShare = format.type.equals("%");
        double size = Math.abs(isShare ? 100 * number : number);
        String digits = Double.isNaN(size) ? "nan" : Double.isInfinite(size) ? "inf" : format.digits(size);
        format.writeNumber(!Double.isNaN(size) && Math.copySign(1, number) < 0, isShare ? digits + "%" : digits);
    }

    private String digits(double size) {
        int places = precision < 0 ? 6 : precision;
        if (type.equals("f") || type.equals("%")) {
            return new BigDecimal(size).setScale(places, RoundingMode.HALF_EVEN).toPlainString();
        }
        if (type.equals("e")) {
            return scientific(rounded(size, places + 1), places);
        }
        int figures = Math.max(places, 1);
        int limit = type.isEmpty() ? figures - 1 : figures;
        if (type.isEmpty() && precision < 0) { // as repr: the fewest figures that give the number back
            figures = 1;
            limit = 16;
            while (rounded(size, figures).doubleValue() != size) {
                figures++;
            }
        }
        BigDecimal shown = rounded(size, figures).stripTrailingZeros();
        if (exponent(shown) < -4 || exponent(shown) >= limit) {
            return scientific(shown, shown.precision() - 1);
        }
        return shown.toPlainString() + (type.isEmpty() && shown.scale() <= 0 ? ".0" : "");
    }

    private static BigDecimal rounded(double size, int figures) {
        return new BigDecimal(size, new MathContext(figures, RoundingMode.HALF_EVEN));
    }

    private static int exponent(BigDecimal number) {
        return number.precision() - number.scale() - 1;
    }

    private static String scientific(BigDecimal number, int places) {
        int exponent = exponent(number);
        String figures = number.movePointLeft(exponent).setScale(places, RoundingMode.HALF_EVEN).toPlainString();
        return figures + (exponent < 0 ? "e-" : "e+") + (Math.abs(exponent) < 10 ? "0" : "") + Math.abs(exponent);
    }

    private void writeNumber(boolean isNegative, String digits) {
        int end = 0;
        while (end < digits.length() && Character.isDigit(digits.charAt(end))) {
            end++;
        }
        StringBuilder grouped = new StringBuilder(digits);
        for (int place = end - 3; commas && place > 0; place -= 3) {
            grouped.insert(place, ',');
        }
        write(isNegative ? "-" : sign, grouped.toString(), zeros ? "=" : ">");
    }

    private static int length(String text) {
        return text.codePointCount(0, text.length());
    }

    private void write(String start, String text, String usualAlign) {
        String side = align == null ? usualAlign : align;
        int room = Math.max(width - length(start + text), 0);
        int before = side.equals("<") ? 0 : side.equals("^") ? room / 2 : room;
        String padding = new String(new char[before]).replace("\0", fill);
        String rest = new String(new char[room - before]).replace("\0", fill);
        System.out.print((side.equals("=") ? start + padding : padding + start) + text + rest);
    }
}
