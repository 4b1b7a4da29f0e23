package headwater;

import java.text.Normalizer;
import java.util.*;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** The shapes of personal data and the words that announce them, which Headwater writes into `FormSpec` from its own. */
final class Forms {
    /** `needed` values must pass if nothing announces them; 0 if something must. `rate` is 0 where chance makes none. */
    record Form(int id, String kind, String what, String check, Pattern whole, Pattern inText, Pattern cue, Pattern other,
        int needed, double rate, double confidence) {}

    /** What a field's name means for one form. */
    record Reading(Form form, boolean isNamed, boolean isOther, boolean needsIssuers) {
        boolean counts(boolean isAnnounced) {
            return isAnnounced || (form.needed() > 0 && !isOther);
        }
    }

    static final Json.Members SPEC = (Json.Members) Json.parse(FormSpec.JSON);
    private static final List<Form> ALL = new ArrayList<>();
    private static final Map<String, Pattern> WORDS = new HashMap<>();
    private static final Map<String, List<Reading>> READINGS = new ConcurrentHashMap<>();
    private static final Map<String, String> SPLIT_NAMES = new ConcurrentHashMap<>();
    private static final int MAX_NAMES = 20_000, MAX_NAME_CHARS = 200;
    private static final Pattern ACCENTS = Pattern.compile("(?i)(?<=[a-z])\\p{M}+"), GAP = Pattern.compile("[^\\p{L}\\p{N}]+");
    private static final Pattern HUMP = Pattern.compile("(?<=\\p{Ll})(?=\\p{Lu})|(?<=\\p{Lu})(?=\\p{Lu}\\p{Ll}{2})|(?<=\\p{L})(?=\\d)|(?<=\\d)(?=\\p{L})");

    static {
        SPEC.object("words").forEach((name, source) -> WORDS.put(name, Pattern.compile((String) source)));
        for (Json.Members form : SPEC.<Json.Members>list("forms"))
            ALL.add(new Form(ALL.size(), form.text("kind"), form.text("what"), form.text("check"), pattern(form, "whole"),
                pattern(form, "inText"), pattern(form, "cue"), pattern(form, "other"),
                (int) form.number("needed"), form.number("rate"), form.number("confidence")));
    }

    private Forms() {}

    private static Pattern pattern(Json.Members form, String name) {
        return form.text(name) == null ? null : Pattern.compile(form.text(name));
    }

    static boolean has(String words, String text) {
        return WORDS.get(words).matcher(text).find();
    }

    static boolean isPlaceholder(String text) {
        return has("placeholder", text);
    }

    /** Such as `billing first name`. */
    static String wordsOf(String name) {
        if (SPLIT_NAMES.size() > MAX_NAMES) SPLIT_NAMES.clear();
        return name.length() > MAX_NAME_CHARS ? "" : SPLIT_NAMES.computeIfAbsent(name, unused -> {
            String plain = ACCENTS.matcher(Normalizer.normalize(name, Normalizer.Form.NFD)).replaceAll("");
            String spaced = HUMP.matcher(Normalizer.normalize(plain, Normalizer.Form.NFC)).replaceAll(" ");
            return GAP.matcher(spaced.toLowerCase(Locale.ROOT).replace("\u00df", "ss")).replaceAll(" ").trim();
        });
    }

    /** A name such as `value` or `number` says little, so that of its holder counts too. */
    static String nameOf(String own, String holder) {
        return has("wrapper", own) ? holder : has("qualifier", own) ? (holder + " " + own).trim() : own;
    }

    static List<Reading> readingsOf(String name) {
        if (READINGS.size() > MAX_NAMES) READINGS.clear();
        return READINGS.computeIfAbsent(name, unused -> ALL.stream().map(form -> new Reading(form,
            form.cue() != null && form.cue().matcher(name).find() && !has("aboutIt", name),
            form.other() != null && form.other().matcher(name).find(),
            form.check().equals("card") && has("serial", name))).toList());
    }
}
