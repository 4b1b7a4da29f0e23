package headwater;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.*;
import java.util.regex.Pattern;

/**
 * The paths that apply at one place of a payload and below. One with `[]` also fits where there is a single element and
 * no array, and one without also fits each element of an array.
 */
final class Rule {
    /** A null step stands for each element of an array or value of a map. */
    private record Trail(String path, List<String> steps, int taken) {
        boolean isAtEach() {
            return taken < steps.size() && steps.get(taken) == null;
        }

        int nextName() {
            for (int at = taken; at < steps.size(); at++) if (steps.get(at) != null) return at;
            return -1;
        }

        Trail at(int step) {
            return new Trail(path, steps, step);
        }
    }

    private static final Pattern PLAIN_NAME = Pattern.compile("\\w*");
    private final Set<Trail> trails = new LinkedHashSet<>();

    static String childPath(String parent, String name) {
        if (PLAIN_NAME.matcher(name).matches()) return parent + "." + name;
        String encoded = URLEncoder.encode(Json.wellFormed(name), UTF_8);
        return parent + "." + encoded.replace("+", "%20").replace("*", "%2A").replace("%7E", "~").replace(".", "%2E");
    }

    static List<String> stepsOf(String path) {
        List<String> steps = new ArrayList<>();
        for (String step : path.split("\\.", -1)) {
            String bare = step.replace("[]", ""), name = URLDecoder.decode(bare.replace("+", "%2B"), UTF_8);
            steps.add(name.equals("*") ? null : name);
            steps.addAll(Collections.nCopies((step.length() - bare.length()) / 2, null));
        }
        return steps;
    }

    /** Null if no path is on that side. Where two paths name one place, the first counts. */
    static Rule of(String side, List<String> paths) {
        Rule rule = new Rule();
        for (String path : paths) if (side.equals(stepsOf(path).get(0))) rule.trails.add(new Trail(path, stepsOf(path), 1));
        return rule.trails.isEmpty() ? null : rule;
    }

    /** The path that names this whole value. */
    String whole() {
        for (Trail trail : trails) if (trail.taken() == trail.steps().size()) return trail.path();
        return null;
    }

    /** The path that names it if it is no object or array. */
    String scalar() {
        for (Trail trail : trails) if (trail.nextName() < 0) return trail.path();
        return null;
    }

    Rule member(String name) {
        Rule rule = new Rule();
        for (Trail trail : trails) {
            if (trail.isAtEach()) rule.trails.add(trail.at(trail.taken() + 1));
            int next = trail.nextName();
            if (next >= 0 && trail.steps().get(next).equals(name)) rule.trails.add(trail.at(next + 1));
        }
        return rule.trails.isEmpty() ? null : rule;
    }

    Rule elements() {
        Rule rule = new Rule();
        for (Trail trail : trails) rule.trails.add(trail.isAtEach() ? trail.at(trail.taken() + 1) : trail);
        return rule;
    }
}
