package headwater;

import java.math.BigDecimal;
import java.time.*;
import java.util.*;
import java.util.regex.*;

/** SQLite's rules for values, which Headwater's queries follow and Flink's operators do not. */
final class Values {
    private static final Pattern NUMBER = Pattern.compile("[+-]?(?:\\d++(?:\\.\\d*+)?|\\.\\d++)(?:[eE][+-]?\\d++)?");
    private static final Pattern ISO = Pattern.compile(
        "(\\d{4}-\\d\\d-\\d\\d)(?:[T ](\\d\\d):([0-5]\\d)(?::([0-5]\\d)(?:[.,](\\d+))?)?)? ?(?:Z|UTC|([+-])([01]\\d|2[0-3]):?([0-5]\\d)?)?",
        Pattern.CASE_INSENSITIVE);
    private static final int ANY_TEXT = -1, ANY_ONE = -2;

    private Values() {}

    static Object number(String digits) {
        try {
            if (digits.length() <= 40 && digits.indexOf('.') < 0) return Long.parseLong(digits);
        } catch (NumberFormatException notWhole) {
            // It has an exponent, or more than 64 bits.
        }
        return Double.parseDouble(digits);
    }

    /** For `number`, text that spells one is that number, and other text is null. For `untyped`, other text stays. */
    static Object ofText(String text, String reading) {
        if (text == null || reading.equals("value") || reading.equals("json")) return text;
        if (NUMBER.matcher(text).matches()) return number(text);
        if (reading.equals("number")) return null;
        return text.equals("true") || text.equals("false") ? flag(text.equals("true")) : text;
    }

    static Object ofJson(Object value, String reading) {
        if (value == null || reading.equals("json")) return value;
        if (value instanceof Json.Digits digits) return number(digits.text());
        if (value instanceof Boolean truth) return flag(truth);
        if (value instanceof String text) return reading.equals("number") ? ofText(text, reading) : Json.wellFormed(text);
        return reading.equals("number") ? null : Json.asWritten(value);
    }

    static Long flag(Boolean truth) {
        return truth == null ? null : Long.valueOf(truth ? 1 : 0);
    }

    /** Text counts by the number that it starts with. */
    static Boolean truth(Object value) {
        if (value instanceof Number number) return number.doubleValue() != 0;
        if (value == null) return null;
        Matcher start = NUMBER.matcher(((String) value).replaceFirst("^\\s+", ""));
        return start.lookingAt() && Double.parseDouble(start.group()) != 0;
    }

    static Long not(Object value) {
        return value == null ? null : flag(!truth(value));
    }

    /** Any text ranks above every number, and text by its code points. */
    private static int rank(Object left, Object right) {
        if (left instanceof String one && right instanceof String other)
            return Arrays.compare(one.codePoints().toArray(), other.codePoints().toArray());
        if (!(left instanceof Number one) || !(right instanceof Number other)) return left instanceof String ? 1 : -1;
        if (one.doubleValue() != other.doubleValue()) return one.doubleValue() < other.doubleValue() ? -1 : 1;
        return Double.isInfinite(one.doubleValue()) ? 0 : exact(one).compareTo(exact(other));
    }

    private static BigDecimal exact(Number number) {
        return number instanceof Long whole ? BigDecimal.valueOf(whole) : new BigDecimal(number.doubleValue());
    }

    static boolean same(Object left, Object right) {
        return left == null || right == null ? left == right : rank(left, right) == 0;
    }

    static Long compare(String operator, Object left, Object right) {
        if (left == null || right == null) return null;
        int rank = rank(left, right);
        return flag(operator.contains(rank < 0 ? "<" : rank > 0 ? ">" : "="));
    }

    static String text(Object value) {
        if (!(value instanceof Double real)) return value.toString();
        if (real.isInfinite()) return real > 0 ? "Inf" : "-Inf";
        BigDecimal near = Json.rounded(real, 15);
        if (Double.parseDouble(near.toString()) != real) near = Json.rounded(real, 17);
        int exponent = near.precision() - near.scale() - 1;
        boolean isPlain = exponent >= -4 && exponent < 17;
        String digits = (isPlain ? near : near.movePointLeft(exponent).stripTrailingZeros()).toPlainString();
        return digits + (digits.contains(".") ? "" : ".0") + (isPlain ? "" : String.format(Locale.ROOT, "e%+03d", exponent));
    }

    static String untilNul(String text) {
        return text.indexOf(0) < 0 ? text : text.substring(0, text.indexOf(0));
    }

    /** Only ASCII letters have a case. */
    static String inCase(String text, boolean upper) {
        char[] letters = text.toCharArray();
        for (int at = 0; at < letters.length; at++)
            if (letters[at] < 128) letters[at] = upper ? Character.toUpperCase(letters[at]) : Character.toLowerCase(letters[at]);
        return new String(letters);
    }

    static Long like(Object value, Object pattern, String escape) {
        if (value == null || pattern == null) return null;
        int[] text = inCase(untilNul(text(value)), false).codePoints().toArray();
        int[] written = untilNul(text(pattern)).codePoints().toArray(), wanted = new int[written.length];
        int length = 0;
        for (int at = 0; at < written.length; at++) {
            boolean isEscaped = !escape.isEmpty() && written[at] == escape.codePointAt(0);
            if (isEscaped && ++at == written.length) return flag(false);
            int code = written[at] < 128 ? Character.toLowerCase(written[at]) : written[at];
            wanted[length++] = isEscaped ? code : code == '%' ? ANY_TEXT : code == '_' ? ANY_ONE : code;
        }
        // Going back to the last % alone is enough, and never exponential.
        int step = 0, lastAny = -1, resumeAt = 0;
        for (int at = 0; at < text.length; ) {
            if (step < length && wanted[step] == ANY_TEXT) {
                lastAny = step++;
                resumeAt = at;
            } else if (step < length && (wanted[step] == ANY_ONE || wanted[step] == text[at])) {
                step++;
                at++;
            } else if (lastAny >= 0) {
                step = lastAny + 1;
                at = ++resumeAt;
            } else return flag(false);
        }
        while (step < length && wanted[step] == ANY_TEXT) step++;
        return flag(step == length);
    }

    /** Text that sorts as its instant does, to the nanosecond. A time with no zone is UTC. */
    static String sortableInstant(String text) {
        Matcher time = ISO.matcher(text);
        if (!time.matches()) return null;
        java.util.function.IntUnaryOperator part = group -> time.group(group) == null ? 0 : Integer.parseInt(time.group(group));
        int clock = part.applyAsInt(2) * 3600 + part.applyAsInt(3) * 60 + part.applyAsInt(4);
        int zone = (part.applyAsInt(7) * 3600 + part.applyAsInt(8) * 60) * ("-".equals(time.group(6)) ? -1 : 1);
        String nanos = (Objects.requireNonNullElse(time.group(5), "") + "000000000").substring(0, 9);
        try {
            long seconds = LocalDate.parse(time.group(1)).toEpochDay() * 86_400 + clock - zone;
            return clock > 86_400 ? null : (2_000_000_000_000L + seconds) + nanos;
        } catch (DateTimeException noSuchDay) {
            return null;
        }
    }
}
