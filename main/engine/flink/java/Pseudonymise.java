package headwater;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.util.*;
import java.util.regex.Pattern;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.apache.flink.table.annotation.*;
import org.apache.flink.types.Row;

/** Hashes, redacts or drops fields as Headwater's own pseudonymised copy does. What it cannot treat, it leaves out. */
@FunctionHint(output = @DataTypeHint("ROW<safe_key BYTES, safe_value BYTES, safe_headers MAP<STRING, BYTES>>"))
public class Pseudonymise extends RecordFunction {
    private static final String KEY = "HEADWATER_PSEUDONYM_KEY", REDACTED = "[redacted]";
    private static final List<String> STRICTEST_FIRST = List.of("drop", "redact", "hash");
    private static final Pattern STARTS_AS_JSON = Pattern.compile("[" + Decoder.SPACE + "]*[\\[{]");
    private static final Pattern NUMERIC = Pattern.compile("[\\d.-]*");
    private static final Object DROPPED = new Object();

    private transient Mac mac;
    private transient Map<String, Optional<Rule>> rules;
    /** By the name of a header in lower case, or `*`. */
    private transient Map<String, String> headerPaths;
    /** The treated texts of the record at hand that are too long to turn up elsewhere by chance. */
    private transient List<String> telling;

    @Override
    void prepare() {
        String secret = secret(KEY);
        if (secret == null || secret.isEmpty()) throw new IllegalStateException("Set " + KEY + " or " + KEY + "_FILE on every task manager.");
        try {
            mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(secret.getBytes(UTF_8), "HmacSHA256"));
        } catch (GeneralSecurityException error) {
            throw new IllegalStateException(error);
        }
        if (!token("headwater key fingerprint").startsWith(plan.text("keyFingerprint")))
            throw new IllegalStateException(KEY + " is not the key that this job was made for, and would give other pseudonyms.");
        rules = new HashMap<>();
        headerPaths = new LinkedHashMap<>();
        for (String path : pathsWith(Set.of())) {
            List<String> names = Rule.stepsOf(path).stream().filter(Objects::nonNull).toList();
            if (!names.get(0).equals("headers")) continue;
            if (names.size() == 1) headerPaths.putIfAbsent("*", path);
            for (int end = 2; end <= names.size(); end++)
                headerPaths.putIfAbsent(String.join(".", names.subList(1, end)).toLowerCase(Locale.ROOT), path);
        }
    }

    public void eval(String planJson, Integer partition, Long offset, byte[] key, byte[] value, Map<String, byte[]> headers) {
        handle(planJson, partition, offset, () -> {
            telling = new ArrayList<>();
            byte[] safeKey = side("key", key, headers), safeValue = side("value", value, headers);
            Map<String, byte[]> safeHeaders = headers(headers);
            assertNotIn(safeKey);
            safeHeaders.values().forEach(this::assertNotIn);
            assertFits(safeKey, safeValue, safeHeaders);
            return List.of(Row.of(safeKey, safeValue, safeHeaders));
        });
    }

    /** Keys are only ever hashed, or compaction would merge them. A dropped value would be a tombstone. */
    private String treatmentOf(String path) {
        if (path.startsWith("key")) return "hash";
        String treatment = (String) plan.object("fields").getOrDefault(path, plan.text("otherwise"));
        return treatment.equals("drop") && path.matches("value(\\[\\])*") ? "redact" : treatment;
    }

    private List<String> pathsWith(Set<String> tagged) {
        Set<String> paths = new LinkedHashSet<>(plan.object("fields").keySet());
        paths.addAll(tagged);
        return paths.stream().sorted(Comparator.comparingInt(path -> STRICTEST_FIRST.indexOf(treatmentOf(path)))).toList();
    }

    private String token(byte[] bytes) {
        return HexFormat.of().formatHex(mac.doFinal(bytes), 0, 16);
    }

    /** 42 and "42" give one token. */
    private String token(Object value) {
        return token((value instanceof String text ? Json.wellFormed(text) : Json.write(value, true)).getBytes(UTF_8));
    }

    private byte[] side(String side, byte[] bytes, Map<String, byte[]> headers) {
        if (bytes == null || bytes.length == 0) return bytes;
        Decoder.Payload payload = decoder.decode(side, bytes, headers);
        boolean isBinary = payload.format() == Decoder.Format.BINARY;
        if (rules.size() > 1000) rules.clear();
        Rule rule = rules.computeIfAbsent(side + new TreeSet<>(payload.tagged()),
            unused -> Optional.ofNullable(Rule.of(side, pathsWith(payload.tagged())))).orElse(null);
        if (rule != null && rule.whole() != null) {
            note(payload.text());
            if (!treatmentOf(rule.whole()).equals("hash")) return REDACTED.getBytes(UTF_8);
            return (isBinary ? token(bytes) : token(payload.value())).getBytes(UTF_8);
        }
        if (isBinary) throw new LeftOut("its " + side + " is binary, of no known format");
        boolean hasFields = payload.format() == Decoder.Format.JSON || payload.format() == Decoder.Format.AVRO;
        if (rule != null && !hasFields) throw new LeftOut("the fields to treat cannot be found in its " + side);
        if (rule != null) return Json.write(visit(payload.value(), rule), false).getBytes(UTF_8);
        return side.equals("key") && payload.format() != Decoder.Format.AVRO ? bytes : payload.text().getBytes(UTF_8);
    }

    private Object visit(Object value, Rule rule) {
        if (rule == null) return value;
        if (rule.whole() != null) return treated(value, rule.whole());
        if (value instanceof List<?> items) {
            Rule each = rule.elements();
            return items.stream().map(item -> visit(item, each)).filter(item -> item != DROPPED).toList();
        }
        if (value instanceof Json.Members members) {
            members.replaceAll((name, member) -> visit(member, rule.member(name)));
            members.values().removeIf(member -> member == DROPPED);
            return members;
        }
        if (rule.scalar() != null) return treated(value, rule.scalar());
        if (!(value instanceof String text) || !STARTS_AS_JSON.matcher(text).lookingAt()) return value;
        try {
            return Json.write(visit(Json.parse(text), rule), false);
        } catch (LeftOut cutOff) {
            // It may still hold the field.
            return REDACTED;
        }
    }

    private Object treated(Object value, String path) {
        note(value);
        return switch (treatmentOf(path)) {
            case "drop" -> DROPPED;
            case "hash" -> hashed(value);
            default -> value == null ? null : REDACTED;
        };
    }

    private Object hashed(Object value) {
        if (value instanceof List<?> items) return items.stream().map(this::hashed).toList();
        return value == null ? null : token(value);
    }

    private void note(Object value) {
        if (value instanceof List<?> items) items.forEach(this::note);
        if (value instanceof List || value instanceof Json.Members) return;
        String text = value instanceof String own ? own : Json.write(value, false);
        if (text.length() >= (NUMERIC.matcher(text).matches() ? 9 : 6) && !text.equals(REDACTED)) telling.add(text);
    }

    /** A key or a header that repeats a treated field would give it away, and pair it with its token. */
    private void assertNotIn(byte[] bytes) {
        if (bytes == null) return;
        String held = new String(bytes, UTF_8);
        for (String text : telling)
            if (text.length() >= 12 ? held.contains(text) : held.equals(text) || held.contains('"' + text + '"'))
                throw new LeftOut("its key or a header repeats a treated field");
    }

    private Map<String, byte[]> headers(Map<String, byte[]> headers) {
        Map<String, byte[]> safe = new HashMap<>();
        headers.forEach((name, value) -> {
            if (name.startsWith("headwater.copy.") || Decoder.namesSchema(name, "key") || Decoder.namesSchema(name, "value")) return;
            String treatment = headerPaths.entrySet().stream()
                .filter(entry -> entry.getKey().equals("*") || entry.getKey().equals(name.toLowerCase(Locale.ROOT)))
                .findFirst().map(entry -> treatmentOf(entry.getValue())).orElse("keep");
            if (treatment.equals("drop")) return;
            boolean stays = value == null || treatment.equals("keep");
            safe.put(name, stays ? value : (treatment.equals("hash") ? token(value) : REDACTED).getBytes(UTF_8));
        });
        return safe;
    }
}
