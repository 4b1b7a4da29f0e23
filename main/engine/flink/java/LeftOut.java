package headwater;

/** A record's own fault, which must not stop the job. The reason is logged, so it holds nothing of the record. */
final class LeftOut extends RuntimeException {
    LeftOut(String reason) {
        super(reason, null, false, false);
    }
}
