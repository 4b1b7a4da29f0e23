package headwater;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.*;
import java.util.regex.*;

/** Strict JSON that keeps numbers as they are written, and writes text as JavaScript does, since pseudonyms rest on both. */
final class Json {
    record Digits(String text) {}

    /** The text that an object or array was read from. */
    record Span(String source, int start, int end) {}

    static final class Members extends LinkedHashMap<String, Object> {
        Span span;

        String text(String name) {
            return (String) get(name);
        }

        Members object(String name) {
            return (Members) get(name);
        }

        double number(String name) {
            return Double.parseDouble(((Digits) get(name)).text());
        }

        @SuppressWarnings("unchecked")
        <T> List<T> list(String name) {
            return (List<T>) getOrDefault(name, List.of());
        }
    }

    static final class Items extends ArrayList<Object> {
        Span span;
    }

    static final int MAX_DEPTH = 200;
    private static final Pattern NUMBER = Pattern.compile("-?(?:0|[1-9]\\d*)(?:\\.\\d+)?(?:[eE][+-]?\\d+)?");

    private final String source;
    private int at;

    private Json(String source) {
        this.source = source;
        at = source.startsWith("\ufeff") ? 1 : 0;
    }

    static Object parse(String source) {
        return parse(source, MAX_DEPTH);
    }

    static Object parse(String source, int depth) {
        Json parser = new Json(source);
        Object value = parser.value(depth);
        parser.skipSpace();
        if (parser.at < source.length()) throw broken();
        return value;
    }

    private static LeftOut broken() {
        return new LeftOut("it is not valid JSON");
    }

    private void skipSpace() {
        while (at < source.length() && " \t\r\n".indexOf(source.charAt(at)) >= 0) at++;
    }

    private boolean accept(String word) {
        skipSpace();
        if (!source.startsWith(word, at)) return false;
        at += word.length();
        return true;
    }

    private void expect(String word) {
        if (!accept(word)) throw broken();
    }

    private Object value(int depth) {
        skipSpace();
        int start = at;
        if (accept("\"")) return string();
        if (accept("{")) {
            if (depth == 0) throw broken();
            Members members = new Members();
            if (!accept("}")) {
                do {
                    expect("\"");
                    String name = string();
                    expect(":");
                    members.put(name, value(depth - 1));
                } while (accept(","));
                expect("}");
            }
            members.span = new Span(source, start, at);
            return members;
        }
        if (accept("[")) {
            if (depth == 0) throw broken();
            Items items = new Items();
            if (!accept("]")) {
                do items.add(value(depth - 1));
                while (accept(","));
                expect("]");
            }
            items.span = new Span(source, start, at);
            return items;
        }
        if (accept("true")) return true;
        if (accept("false")) return false;
        if (accept("null")) return null;
        Matcher number = NUMBER.matcher(source).region(at, source.length());
        if (!number.lookingAt()) throw broken();
        at = number.end();
        return new Digits(number.group());
    }

    private char next() {
        if (at >= source.length()) throw broken();
        return source.charAt(at++);
    }

    private String string() {
        StringBuilder text = new StringBuilder();
        for (char each = next(); each != '"'; each = next()) {
            if (each < ' ') throw broken();
            text.append(each == '\\' ? escaped() : each);
        }
        return text.toString();
    }

    private char escaped() {
        char letter = next();
        int known = "\"\\/bfnrt".indexOf(letter);
        if (known >= 0) return "\"\\/\b\f\n\r\t".charAt(known);
        if (letter != 'u') throw broken();
        int code = 0;
        for (int count = 0; count < 4; count++) {
            char digit = next();
            if (!HexFormat.isHexDigit(digit)) throw broken();
            code = code * 16 + HexFormat.fromHexDigit(digit);
        }
        return (char) code;
    }

    static String quote(String text) {
        StringBuilder json = new StringBuilder("\"");
        text.codePoints().forEach(code -> {
            int known = "\"\\\b\f\n\r\t".indexOf(code);
            if (known >= 0) json.append('\\').append("\"\\bfnrt".charAt(known));
            else if (code < ' ' || isSurrogate(code)) json.append("\\u").append(HexFormat.of().toHexDigits((char) code));
            else json.appendCodePoint(code);
        });
        return json.append('"').toString();
    }

    private static boolean isSurrogate(int code) {
        return code >= 0xd800 && code <= 0xdfff;
    }

    /** Java would put a question mark for half a surrogate pair. */
    static String wellFormed(String text) {
        if (text.codePoints().noneMatch(Json::isSurrogate)) return text;
        int[] codes = text.codePoints().map(code -> isSurrogate(code) ? 0xfffd : code).toArray();
        return new String(codes, 0, codes.length);
    }

    /** With `sorted`, two objects that differ only in the order of their members give one text. */
    static String write(Object value, boolean sorted) {
        if (value instanceof String text) return quote(text);
        if (value instanceof Digits digits) return digits.text();
        if (value instanceof Double real) return real.isInfinite() ? (real > 0 ? "9e999" : "-9e999") : number(real);
        if (value instanceof List<?> items) {
            StringJoiner json = new StringJoiner(",", "[", "]");
            for (Object item : items) json.add(write(item, sorted));
            return json.toString();
        }
        if (!(value instanceof Members members)) return String.valueOf(value);
        StringJoiner json = new StringJoiner(",", "{", "}");
        (sorted ? new TreeMap<>(members) : members).forEach((name, member) -> json.add(quote(name) + ":" + write(member, sorted)));
        return json.toString();
    }

    /** An object or array as it was written, without white space. */
    static String asWritten(Object value) {
        Span span = value instanceof Members members ? members.span : ((Items) value).span;
        if (span == null) return write(value, false);
        StringBuilder json = new StringBuilder();
        boolean inText = false;
        for (int at = span.start(); at < span.end(); at++) {
            char each = span.source().charAt(at);
            if (each == '"') inText = !inText;
            if (inText || each > ' ') json.append(each);
            if (each == '\\') json.append(span.source().charAt(++at));
        }
        return json.toString();
    }

    static BigDecimal rounded(double value, int digits) {
        return new BigDecimal(value).round(new MathContext(digits, RoundingMode.HALF_UP)).stripTrailingZeros();
    }

    /** The fewest digits that mean this finite number, laid out as by JavaScript. */
    static String number(double value) {
        int digits = Math.abs(value) < Double.MIN_NORMAL ? 1 : 15;
        while (Double.parseDouble(rounded(value, digits).toString()) != value) digits++;
        BigDecimal exact = rounded(value, digits);
        int exponent = exact.precision() - exact.scale() - 1;
        if (exponent > -7 && exponent < 21) return exact.toPlainString();
        return exact.movePointLeft(exponent).stripTrailingZeros().toPlainString() + (exponent < 0 ? "e" : "e+") + exponent;
    }
}
