package headwater;

import java.time.*;
import java.time.format.DateTimeFormatter;
import java.util.*;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.*;

/** Evaluates a tree of `[operator, operand…]` on one record. A value is null, a Long, a Double or a String. */
final class Expression {
    private static final DateTimeFormatter ISO = DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);
    private static final Map<String, Object> TREES = new ConcurrentHashMap<>();
    /** Each test of a condition is called with the same document. */
    private static final ThreadLocal<Expression> LATEST = new ThreadLocal<>();
    private static final Object MISSING = new Object();

    private final String text;
    private final Json.Members doc;
    private Object element;

    private Expression(String text) {
        this.text = text;
        doc = (Json.Members) Json.parse(text, Integer.MAX_VALUE);
    }

    static Expression on(String doc) {
        if (LATEST.get() == null || !LATEST.get().text.equals(doc)) LATEST.set(new Expression(doc));
        return LATEST.get();
    }

    static Object parse(String tree) {
        return TREES.computeIfAbsent(tree, json -> Json.parse(json, Integer.MAX_VALUE));
    }

    Object evaluate(Object tree) {
        if (tree instanceof Json.Digits digits) return Values.number(digits.text());
        if (!(tree instanceof List<?> call)) return tree;
        String operator = (String) call.get(0);
        List<?> operands = call.subList(1, call.size());
        IntFunction<Object> at = index -> evaluate(operands.get(index));
        Function<Function<String, Object>, Object> ofText = change -> {
            Object value = at.apply(0);
            return value == null ? null : change.apply(Values.text(value));
        };
        return switch (operator) {
            case "and" -> logic(operands, false);
            case "or" -> logic(operands, true);
            case "not" -> Values.not(at.apply(0));
            case "is" -> Values.flag(Values.same(at.apply(0), at.apply(1)));
            case "=", "<", "<=", ">", ">=" -> Values.compare(operator, at.apply(0), at.apply(1));
            case "in" -> in(at.apply(0), operands.subList(1, operands.size()));
            case "like" -> Values.like(at.apply(0), at.apply(1), operands.size() > 2 ? (String) operands.get(2) : "");
            case "lower", "upper" -> ofText.apply(each -> Values.inCase(each, operator.equals("upper")));
            case "length" -> ofText.apply(each -> Values.untilNul(each).codePoints().count());
            case "coalesce" -> operands.stream().map(this::evaluate).filter(Objects::nonNull).findFirst().orElse(null);
            case "instant" -> at.apply(0) instanceof String time ? Values.sortableInstant(time) : null;
            case "column" -> evaluate(doc.get(operands.get(0)));
            case "timestamp" -> evaluate(doc.get("timestamp_ms")) instanceof Long ms ? ISO.format(Instant.ofEpochMilli(ms)) : null;
            case "header" -> Values.ofText(doc.object("headers").text((String) operands.get(0)), reading(operands));
            case "field" -> field((List<?>) operands.get(0), reading(operands));
            case "element" -> Values.ofJson(find(element, (List<?>) operands.get(0)), reading(operands));
            case "any" -> any((List<?>) operands.get(0), operands.get(1));
            default -> throw new IllegalStateException("These functions do not know " + operator + ". Build them again.");
        };
    }

    private static String reading(List<?> operands) {
        return operands.size() > 1 ? (String) operands.get(1) : "value";
    }

    private Object logic(List<?> terms, boolean decisive) {
        Boolean result = !decisive;
        for (Object term : terms) {
            Boolean truth = Values.truth(evaluate(term));
            if (truth == null) result = null;
            else if (truth == decisive) return Values.flag(decisive);
        }
        return Values.flag(result);
    }

    private Object in(Object value, List<?> candidates) {
        Boolean result = false;
        for (Object candidate : candidates) {
            Object other = evaluate(candidate);
            if (value == null || other == null) result = null;
            else if (Values.same(value, other)) return Values.flag(true);
        }
        return Values.flag(result);
    }

    private Object field(List<?> path, String reading) {
        String plain = doc.text(path.get(0) + "_text");
        if (plain != null) return path.size() == 1 ? Values.ofText(plain, reading) : null;
        if (!path.contains(null)) return Values.ofJson(find(doc, path), reading);
        return hasList(path) ? Values.ofJson(elements(path), reading) : null;
    }

    private boolean hasList(List<?> path) {
        Object found = find(doc, path.subList(0, path.indexOf(null)));
        return found instanceof List || found instanceof Map;
    }

    private Object any(List<?> path, Object test) {
        if (!hasList(path)) return null;
        for (Object each : elements(path)) {
            element = each;
            if (Boolean.TRUE.equals(Values.truth(evaluate(test)))) return Values.flag(true);
        }
        return Values.flag(false);
    }

    private Json.Items elements(List<?> path) {
        Json.Items found = new Json.Items();
        found.add(doc);
        for (Object step : path) {
            Json.Items next = new Json.Items();
            for (Object each : found) {
                if (step != null) next.add(child(each, step));
                else if (each instanceof List<?> items) next.addAll(items);
                else if (each instanceof Json.Members members) next.addAll(members.values());
            }
            next.removeIf(each -> each == MISSING);
            found = next;
        }
        return found;
    }

    private static Object find(Object value, List<?> path) {
        for (Object step : path) value = child(value, step);
        return value == MISSING ? null : value;
    }

    private static Object child(Object value, Object step) {
        if (step instanceof String name) return value instanceof Json.Members members ? members.getOrDefault(name, MISSING) : MISSING;
        if (!(value instanceof List<?> items)) return MISSING;
        double index = Double.parseDouble(((Json.Digits) step).text());
        if (index < 0) index += items.size();
        return index >= 0 && index < items.size() ? items.get((int) index) : MISSING;
    }
}
