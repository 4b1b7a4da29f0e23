package headwater;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigInteger;
import java.util.*;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** Whether a text with the shape of a form really is one: check digits, ranges, and known look-alikes. */
final class Checks {
    private static final Map<String, Pattern> PATTERNS = new ConcurrentHashMap<>();
    private static final String EXTENSION = "(?i) ?(?:x|ext\\.?) ?\\d{1,6}$";

    private Checks() {}

    private static boolean is(String text, String pattern) {
        return PATTERNS.computeIfAbsent(pattern, Pattern::compile).matcher(text).matches();
    }

    private static String without(String text, String pattern) {
        return PATTERNS.computeIfAbsent(pattern, Pattern::compile).matcher(text).replaceAll("");
    }

    static boolean passes(String check, String text) {
        String digits = without(text, "\\D");
        return switch (check) {
            case "shape" -> true;
            case "secret" -> isRealSecret(text);
            case "jwt" -> decoded(text.substring(0, text.indexOf('.'))).contains("\"alg\"");
            case "bearer" -> isRealSecret(text) && is(text, ".*(?:\\d|[a-z][A-Z]).*");
            case "basic" -> is(decoded(text.substring("Basic ".length())), "[ -~]+:[ -~]+");
            case "url" -> isRealSecret(text.substring(text.lastIndexOf(':') + 1, text.indexOf('@')));
            case "named-secret" -> isRealSecret(without(text, "^[^=:]+[=:] ?[\"']?"));
            case "password" -> !Forms.has("masked", text) && !Forms.has("hash", text) && !Forms.has("noSecret", text);
            case "email" -> isPersonsMail(text.replaceFirst("%40", "@"));
            case "iban" -> isIban(text) || isIban(without(text, "[ -][^ -]*$"));
            case "card" -> Forms.has("networks", digits) && isLuhn(digits);
            case "public-ip" -> isSomeonesIp(text) && !isLikeVersion(text);
            case "ip" -> isSomeonesIp(text);
            case "ipv6" -> isIpv6(text);
            case "ssn" -> is(digits, "(?!000|666|9)\\d{3}(?!00)\\d\\d(?!0000)\\d{4}");
            case "nino" -> is(text, "(?!BG|GB|NK|KN|TN|NT|ZZ)[^DFIQUV][^DFIOQUV].*[A-D]");
            case "nhs" -> isNhs(digits);
            case "international-phone" -> !is(text, "\\+\\d+\\.\\d{1,6}") && hasCountrysLength(without(text, EXTENSION));
            case "written-phone" -> isWrittenLikePhone(without(text, EXTENSION));
            case "phone" -> mayBePhone(without(text, EXTENSION));
            default -> throw new IllegalStateException("There is no check " + check + ".");
        };
    }

    private static String decoded(String base64) {
        try {
            return new String(Base64.getDecoder().decode(base64.replace('-', '+').replace('_', '/').replace("=", "")), UTF_8);
        } catch (IllegalArgumentException notBase64) {
            return "";
        }
    }

    private static boolean isRealSecret(String text) {
        return !Forms.has("masked", text) && !Forms.isPlaceholder(text) && !is(text, "[$%<]\\w+>?");
    }

    private static boolean isPersonsMail(String text) {
        String[] parts = text.split("@");
        String local = parts[0], domain = parts[1];
        boolean isGenerated = Forms.has("hash", local)
            || is(local, "(?i:[\\da-f]{8}(?:-[\\da-f]{4}){3}-[\\da-f]{12})|\\d{10}.*\\..*|.*JavaMail.*|(?=.*\\d)[\\da-f]{16,}");
        boolean isKerberos = is(local, ".*[a-z].*") && is(domain, "[A-Z.]+");
        return !isGenerated && !isKerberos && !Forms.has("role", local) && !is(local, "(?i).?x{3,}.?") && !Forms.has("noMailDomain", domain);
    }

    private static boolean isIban(String text) {
        String iban = without(text.toUpperCase(Locale.ROOT), "[ -]");
        String layout = iban.length() < 5 ? null : Forms.SPEC.object("ibans").text(iban.substring(0, 2));
        if (layout == null || !is(iban.substring(4), layout)) return false;
        StringBuilder number = new StringBuilder();
        for (char each : (iban.substring(4) + iban.substring(0, 4)).toCharArray()) number.append(Character.digit(each, 36));
        return new BigInteger(number.toString()).mod(BigInteger.valueOf(97)).intValue() == 1;
    }

    private static boolean isLuhn(String digits) {
        int sum = 0;
        for (int at = 0; at < digits.length(); at++) {
            int digit = (digits.charAt(digits.length() - 1 - at) - '0') * (1 + at % 2);
            sum += digit / 10 + digit % 10;
        }
        return sum % 10 == 0;
    }

    private static boolean isNhs(String digits) {
        int sum = 0;
        for (int at = 0; at < digits.length(); at++) sum += (digits.charAt(at) - '0') * (10 - at);
        return sum > 0 && sum % 11 == 0;
    }

    private static boolean isIpv4(String text) {
        return is(text + ".", "(?:(?:25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)\\.){4}");
    }

    private static boolean isSomeonesIp(String text) {
        return isIpv4(text) && !is(text, "(?:0|127|169\\.254|22[4-9]|2[3-5]\\d)\\..*|.*\\.0\\.0");
    }

    private static boolean isLikeVersion(String ip) {
        int[] parts = Arrays.stream(ip.split("\\.")).mapToInt(Integer::parseInt).toArray();
        return parts[0] <= 30 && parts[1] <= 50 && parts[2] <= 100;
    }

    private static boolean isIpv6(String text) {
        boolean isShortened = text.contains("::") && text.indexOf("::") == text.lastIndexOf("::");
        boolean isWhole = !text.contains("::") && text.split(":").length == 8;
        return (isShortened || isWhole) && is(text, "(?i)(?!fe80|ff0)(?=.*\\d)(?:[\\da-f]{4}:|[\\da-f]{3}:.*:.*:).*");
    }

    private static boolean hasCountrysLength(String text) {
        String digits = without(without(text, "^00|\\(0\\)"), "\\D");
        for (int code = 1; code <= 3; code++)
            if (Forms.SPEC.object("phoneLengths").list(digits.substring(0, code)).contains(new Json.Digits(String.valueOf(digits.length() - code))))
                return true;
        return false;
    }

    /** As North America, or a country with a trunk zero, writes them. */
    private static boolean isWrittenLikePhone(String text) {
        int length = without(text, "\\D").length();
        if (is(text, "(?:1[-. ])?(?:[2-9]\\d\\d([-. ])[2-9]\\d\\d\\1|555[-. ]\\d{3}[-. ])\\d{4}")) return true;
        if (is(text, "(?:1 ?)?\\(\\d{2,5}\\) ?\\d[\\d .-]+")) return length >= 9 && length <= 13;
        boolean isOtherCode = Forms.has("startsWithDate", text) || is(text, "\\d{5}-\\d{4}|\\d{3}-\\d\\d-\\d{4}|\\d+\\.\\d+");
        return is(text, "0[1-9]\\d{0,4}(?:[ ./-]\\d{2,8}){1,4}") && length >= 9 && length <= 12 && !isOtherCode;
    }

    private static boolean mayBePhone(String text) {
        String digits = without(text, "\\D");
        boolean isOtherNumber = Forms.has("startsWithDate", text) || is(text, "\\d+\\.\\d+|1[5-9]\\d{8}(?:\\d{3})?") || isIpv4(text);
        return digits.length() >= 7 && digits.length() <= 15 && !is(digits, "(\\d)\\1+") && !isOtherNumber;
    }
}
