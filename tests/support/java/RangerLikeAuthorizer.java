import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.metadata.authorizer.StandardAuthorizer;

/** Ranger's Kafka plugin cannot be had. This fails a listing of ACLs as that does. */
public class RangerLikeAuthorizer extends StandardAuthorizer {
  @Override
  public Iterable<AclBinding> acls(AclBindingFilter filter) {
    throw new UnsupportedOperationException("(getting) acls is not supported by Ranger for Kafka");
  }
}
