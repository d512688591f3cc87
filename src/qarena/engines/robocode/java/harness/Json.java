package qarena.harness;

import java.util.StringJoiner;

/** A JSON object, written in ASCII as its entries are put. */
final class Json {
    private final StringJoiner entries = new StringJoiner(",", "{", "}");

    /** An object that starts with its type, as every line of the harness's output does. */
    static Json typed(String type) {
        return new Json().put("type", type);
    }

    /** Adds a string, a number, a boolean, null, another object, or an Iterable of such. */
    Json put(String key, Object value) {
        entries.add('"' + key + "\":" + write(value));
        return this;
    }

    @Override
    public String toString() {
        return entries.toString();
    }

    /** Text that is JSON already. */
    static Object verbatim(String json) {
        return new StringBuilder(json);
    }

    private static String write(Object value) {
        if (value instanceof String) {
            return quote((String) value);
        }
        if (value instanceof Iterable) {
            StringJoiner items = new StringJoiner(",", "[", "]");
            for (Object item : (Iterable<?>) value) {
                items.add(write(item));
            }
            return items.toString();
        }
        if (value instanceof Double && ((Double) value).isInfinite()) {
            return (Double) value > 0 ? "1e999" : "-1e999";
        }
        return String.valueOf(value);
    }

    private static String quote(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        for (char letter : text.toCharArray()) {
            if (letter == '\n') {
                quoted.append("\\n");
            } else if (letter < ' ' || letter > '~' || letter == '"' || letter == '\\') {
                quoted.append(String.format("\\u%04x", (int) letter));
            } else {
                quoted.append(letter);
            }
        }
        return quoted.append('"').toString();
    }
}
