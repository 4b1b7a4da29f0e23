import javax.security.auth.callback.*;
import org.apache.kafka.common.security.oauthbearer.*;

/** Kafka's own check of a JWT. As on Confluent Cloud, a logicalCluster that is sent must be the right one. */
public class OAuthValidator extends OAuthBearerValidatorCallbackHandler {
  @Override
  public void handle(Callback[] callbacks) throws java.io.IOException, UnsupportedCallbackException {
    if (callbacks[0] instanceof OAuthBearerExtensionsValidatorCallback extensions
        && !extensions.inputExtensions().map().getOrDefault("logicalCluster", "lkc-1").equals("lkc-1"))
      extensions.error("logicalCluster", "CLUSTER_ID_MISMATCH");
    else super.handle(callbacks);
  }
}
