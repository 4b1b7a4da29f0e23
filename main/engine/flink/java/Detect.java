package headwater;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.time.*;
import java.util.*;
import java.util.regex.*;
import org.apache.flink.table.annotation.*;
import org.apache.flink.types.Row;

/**
 * Gives a row for each new value that has the shape of personal data, and says whether it passes that form's check.
 * A row holds a path and fixed words, so no value reaches Flink's state or the findings.
 */
@FunctionHint(output = @DataTypeHint(
    "ROW<field STRING, kind STRING, tally STRING, passes INT, needed INT, rate DOUBLE, confidence DOUBLE, what STRING, seen_at STRING>"))
public class Detect extends RecordFunction {
    /** Distinct values of one form in one field that a task counts in a day, as many as a local scan samples. */
    private static final int MAX_PER_TALLY = 1000, MAX_REMEMBERED = 1_000_000, MAX_PLACES = 20_000;
    private static final int MAX_WHOLE_CHARS = 320, MAX_DEPTH = 15, CUE_CHARS = 28;
    private static final Pattern LEGIBLE = Pattern.compile("[ -~]{12,}"), PROSE = Pattern.compile("[^\\d .-]");
    private static final Pattern FIELD_NAME = Pattern.compile("[A-Za-z][A-Za-z_ .-]{0,59}[1-5]?");

    /** `isUnnamed` if a name on the way to it might be data, and so is not in the path. */
    private record Place(String path, String name, boolean isUnnamed, int depth) {}

    private transient Map<String, Set<String>> knownPaths;
    private transient Set<String> vocabulary;
    private transient Map<String, Integer> tallies;
    private transient Map<String, String> firstIssuers;
    private transient Set<Long> seen;
    private transient LocalDate day;
    private transient String topic;
    private transient List<Row> rows;

    @Override
    void prepare() {
        knownPaths = new HashMap<>();
        vocabulary = new HashSet<>(Forms.SPEC.list("vocabulary"));
        for (String name : plan.object("fields").keySet()) knownPaths.put(name, new HashSet<>(plan.object("fields").list(name)));
    }

    public void eval(String planJson, String topic, Integer partition, Long offset, byte[] key, byte[] value, Map<String, byte[]> headers) {
        handle(planJson, partition, offset, () -> {
            LocalDate today = LocalDate.now(ZoneOffset.UTC);
            if (!today.equals(day) || seen.size() > MAX_REMEMBERED || tallies.size() > MAX_PLACES) {
                day = today;
                seen = new HashSet<>();
                tallies = new HashMap<>();
                firstIssuers = new HashMap<>();
            }
            this.topic = topic;
            rows = new ArrayList<>();
            Json.Members texts = new Json.Members();
            headers.forEach((name, bytes) -> {
                if (bytes != null && !name.contains("_schema_id") && !name.contains("apicurio.")) texts.put(name, Decoder.textOf(bytes));
            });
            walk(texts, new Place("headers", "", false, 0));
            if (!(side("key", key, headers) & side("value", value, headers)))
                leaveOut(partition, offset, "it cannot be decoded, so only what is legible in it was examined");
            return rows;
        });
    }

    private boolean side(String side, byte[] bytes, Map<String, byte[]> headers) {
        if (bytes == null) return true;
        Place root = new Place(side, "", false, 0);
        try {
            Decoder.Payload payload = decoder.decode(side, bytes, headers);
            if (payload.format() != Decoder.Format.BINARY) {
                walk(payload.value(), root);
                return true;
            }
        } catch (LeftOut damaged) {
            // Avro and Protobuf write strings as they are.
        }
        LEGIBLE.matcher(new String(bytes, ISO_8859_1)).results().forEach(run -> examine(run.group(), root));
        return false;
    }

    private void walk(Object value, Place place) {
        if (value instanceof String text) examine(text, place);
        else if (value instanceof Json.Digits digits) examine(digits.text(), place);
        else if (value == null || value instanceof Boolean) return;
        else if (place.depth() >= MAX_DEPTH) examine(Json.write(value, false), place);
        else if (value instanceof List<?> items)
            for (Object item : items) walk(item, new Place(place.path() + "[]", place.name(), place.isUnnamed(), place.depth() + 1));
        else ((Json.Members) value).forEach((key, member) -> walk(member, placeOf(key, place)));
    }

    /** A member's name may be data, so it goes into a path only if the catalog has it, or it is made of common words. */
    private Place placeOf(String key, Place holder) {
        Set<String> known = knownPaths.getOrDefault(topic, Set.of());
        String words = Forms.wordsOf(key), named = Rule.childPath(holder.path(), key), each = holder.path() + "[]";
        boolean isCommon = FIELD_NAME.matcher(key).matches() && vocabulary.containsAll(List.of(words.split(" ")));
        if (known.contains(named) || (isCommon && !known.contains(each)))
            return new Place(named, Forms.nameOf(words, holder.name()), holder.isUnnamed(), holder.depth() + 1);
        examine(key, new Place(holder.path(), "", holder.isUnnamed(), holder.depth()));
        boolean isMap = known.contains(each);
        return new Place(each, isMap && !isCommon ? holder.name() : words, holder.isUnnamed() || !isMap, holder.depth() + 1);
    }

    private void examine(String written, Place place) {
        String text = Decoder.trim(written);
        if (text.length() < 3 || Forms.isPlaceholder(text)) return;
        List<Forms.Reading> readings = Forms.readingsOf(place.name());
        if (text.length() <= MAX_WHOLE_CHARS)
            for (Forms.Reading reading : readings)
                if (reading.counts(reading.isNamed()) && reading.form().whole().matcher(text).matches()
                    && count(reading, text, place, reading.isNamed(), -1)) return;
        if (!PROSE.matcher(text).find()) return;
        for (Forms.Reading reading : readings) if (reading.form().inText() != null) text = examineText(reading, text, place);
    }

    /** Blanks out what it accounts for, so that a value is explained once. */
    private String examineText(Forms.Reading reading, String text, Place place) {
        Forms.Form form = reading.form();
        int[] nth = {0};
        return form.inText().matcher(text).replaceAll(match -> {
            String found = match.group();
            String before = text.substring(Math.max(0, match.start() - CUE_CHARS), match.start()).replaceFirst("(?s)^.*\\d{4}", "");
            boolean isAnnounced = reading.isNamed() || (form.cue() != null && form.cue().matcher(Forms.wordsOf(before)).find());
            boolean isWhole = found.equals(text) && found.length() <= MAX_WHOLE_CHARS;
            // A log line has a time or an id beside its card, which would halve the rate.
            int at = form.check().equals("card") ? Math.min(nth[0]++, 5) : 0;
            return !isWhole && reading.counts(isAnnounced) && count(reading, found, place, isAnnounced, at) ? "\0" : Matcher.quoteReplacement(found);
        });
    }

    /** Returns whether it passes. `inTextAt` is -1 for a whole value. */
    private boolean count(Forms.Reading reading, String text, Place place, boolean isAnnounced, int inTextAt) {
        Forms.Form form = reading.form();
        boolean passes = Checks.passes(form.check(), text), isInText = inTextAt >= 0;
        if (!passes && form.rate() == 0) return false;
        // Unnamed members share a path, and one's look-alikes must not drown another's values.
        int share = place.isUnnamed() ? place.name().hashCode() & 15 : 0;
        String tally = form.id() + " " + inTextAt + " " + isAnnounced + " " + share, here = topic + " " + place.path() + " " + tally;
        // Numbers that one system hands out begin alike. Cards come from many banks.
        if (reading.needsIssuers() && !isAnnounced) {
            if (firstIssuers.computeIfAbsent(here, unused -> text.substring(0, 2)).equals(text.substring(0, 2))) return passes;
            firstIssuers.put(here, "");
        }
        if (tallies.getOrDefault(here, 0) >= MAX_PER_TALLY || !seen.add((long) here.hashCode() << 32 ^ text.hashCode())) return passes;
        tallies.merge(here, 1, Integer::sum);
        String what = form.what() + (isInText ? ", in its text" : isAnnounced ? ", and its name agrees" : "")
            + (place.isUnnamed() ? ". They are under a name that the catalog lacked; a scan shows which" : "");
        double confidence = Math.min(1, form.confidence() + (isInText ? -0.05 : isAnnounced ? 0.1 : 0));
        rows.add(Row.of(place.path(), form.kind(), tally, passes ? 1 : 0, isAnnounced ? 1 : form.needed(),
            isAnnounced ? Math.min(form.rate(), 0.5) : form.rate(), confidence, what, Instant.now().toString()));
        return passes;
    }
}
