import java.net.URI;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.time.*;
import java.time.format.DateTimeFormatter;
import java.util.*;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import javax.security.auth.callback.Callback;
import javax.security.auth.login.AppConfigurationEntry;
import org.apache.kafka.common.security.auth.AuthenticateCallbackHandler;
import org.apache.kafka.common.security.oauthbearer.*;

/** Stands in for MSK: checks a token's Signature Version 4. The secret of the key K is "secret-of-K". */
public class IamValidator implements AuthenticateCallbackHandler {
  static final String REGION = "eu-west-1";

  record Token(String value, Set<String> scope, long lifetimeMs, String principalName, Long startTimeMs)
      implements OAuthBearerToken {}

  public void configure(Map<String, ?> configs, String mechanism, List<AppConfigurationEntry> entries) {}

  public void close() {}

  public void handle(Callback[] callbacks) {
    for (Callback callback : callbacks) {
      if (!(callback instanceof OAuthBearerValidatorCallback validation)) continue;
      try {
        validation.token(validate(validation.tokenValue()));
      } catch (Exception error) {
        validation.error("Access denied", null, null);
      }
    }
  }

  static Token validate(String token) throws Exception {
    URI url = new URI(new String(Base64.getUrlDecoder().decode(token), StandardCharsets.UTF_8));
    Map<String, String> query = new HashMap<>();
    TreeSet<String> signed = new TreeSet<>();
    for (String pair : url.getRawQuery().split("&")) {
      String[] parts = pair.split("=", 2);
      query.put(parts[0], URLDecoder.decode(parts[1], StandardCharsets.UTF_8));
      if (!Set.of("X-Amz-Signature", "User-Agent").contains(parts[0])) signed.add(pair);
    }
    String date = query.get("X-Amz-Date");
    String keyId = query.get("X-Amz-Credential").split("/")[0];
    String scope = date.substring(0, 8) + "/" + REGION + "/kafka-cluster/aws4_request";
    String host = "host:kafka." + REGION + ".amazonaws.com\n";
    String request = String.join("\n", "GET", "/", String.join("&", signed), host, "host", sha256(""));
    byte[] key = ("AWS4secret-of-" + keyId).getBytes();
    for (String part : scope.split("/")) key = hmac(key, part);
    byte[] signature = hmac(key, String.join("\n", "AWS4-HMAC-SHA256", date, scope, sha256(request)));
    long startMs = OffsetDateTime.parse(date, DateTimeFormatter.ofPattern("yyyyMMdd'T'HHmmssX")).toEpochSecond() * 1000;
    long endMs = startMs + Long.parseLong(query.get("X-Amz-Expires")) * 1000;
    if (!HexFormat.of().formatHex(signature).equals(query.get("X-Amz-Signature"))
        || !query.get("Action").equals("kafka-cluster:Connect")
        || endMs < System.currentTimeMillis()) throw new SecurityException();
    return new Token(token, Set.of(), endMs, keyId, startMs);
  }

  static String sha256(String text) throws Exception {
    return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes()));
  }

  static byte[] hmac(byte[] key, String text) throws Exception {
    Mac mac = Mac.getInstance("HmacSHA256");
    mac.init(new SecretKeySpec(key, "HmacSHA256"));
    return mac.doFinal(text.getBytes());
  }
}
