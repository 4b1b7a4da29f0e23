;; The three loops that touch every byte of a scan. scratch.ts lays out the memory, and leaves room after each
;; area, since these read and write 16 bytes at a time, also past an end.
(module
  (import "scratch" "memory" (memory 1))

  ;; Where the needle first starts in [at, end), or -1. Its first, middle and last byte are tried on 16 places at once.
  (func (export "find") (param $at i32) (param $end i32) (param $needle i32) (param $length i32) (result i32)
    (local $middle i32) (local $last i32) (local $places i32) (local $start i32) (local $same i32)
    (local $firsts v128) (local $middles v128) (local $lasts v128)
    (local.set $middle (i32.shr_u (local.get $length) (i32.const 1)))
    (local.set $last (i32.sub (local.get $length) (i32.const 1)))
    (local.set $firsts (v128.load8_splat (local.get $needle)))
    (local.set $middles (v128.load8_splat (i32.add (local.get $needle) (local.get $middle))))
    (local.set $lasts (v128.load8_splat (i32.add (local.get $needle) (local.get $last))))
    (local.set $end (i32.sub (local.get $end) (local.get $last)))
    (block $absent
      (loop $sixteen
        (br_if $absent (i32.ge_s (local.get $at) (local.get $end)))
        (local.set $places (i8x16.bitmask (v128.and
          (i8x16.eq (local.get $firsts) (v128.load (local.get $at)))
          (v128.and
            (i8x16.eq (local.get $middles) (v128.load (i32.add (local.get $at) (local.get $middle))))
            (i8x16.eq (local.get $lasts) (v128.load (i32.add (local.get $at) (local.get $last))))))))
        (local.set $at (i32.add (local.get $at) (i32.const 16)))
        (br_if $sixteen (i32.eqz (local.get $places)))
        (loop $place
          (local.set $start (i32.add (i32.sub (local.get $at) (i32.const 16)) (i32.ctz (local.get $places))))
          (br_if $absent (i32.ge_s (local.get $start) (local.get $end)))
          (local.set $same (i32.const 0))
          (loop $byte
            (local.set $same (i32.add (local.get $same) (i32.const 1)))
            (if (i32.ge_u (local.get $same) (local.get $length)) (then (return (local.get $start))))
            (br_if $byte (i32.eq
              (i32.load8_u (i32.add (local.get $start) (local.get $same)))
              (i32.load8_u (i32.add (local.get $needle) (local.get $same))))))
          (br_if $place (local.tee $places (i32.and (local.get $places) (i32.sub (local.get $places) (i32.const 1))))))
        (br $sixteen)))
    (i32.const -1))

  ;; Expands one LZ4 block to $out, and gives where its output ends, or -1 if it is invalid or passes $outEnd.
  ;; A match may reach back as far as $floor.
  (func (export "unlz4") (param $in i32) (param $inEnd i32) (param $out i32) (param $outEnd i32) (param $floor i32) (result i32)
    (local $token i32) (local $length i32) (local $more i32) (local $distance i32) (local $stop i32) (local $from i32)
    (block $invalid
      (loop $sequence
        (br_if $invalid (i32.ge_u (local.get $in) (local.get $inEnd)))
        (local.set $token (i32.load8_u (local.get $in)))
        (local.set $in (i32.add (local.get $in) (i32.const 1)))

        ;; Literals.
        (if (i32.eq (local.tee $length (i32.shr_u (local.get $token) (i32.const 4))) (i32.const 15))
          (then (loop $longer
            (br_if $invalid (i32.ge_u (local.get $in) (local.get $inEnd)))
            (local.set $length (i32.add (local.get $length) (local.tee $more (i32.load8_u (local.get $in)))))
            (local.set $in (i32.add (local.get $in) (i32.const 1)))
            (br_if $longer (i32.eq (local.get $more) (i32.const 255))))))
        (local.set $from (local.get $in))
        (br_if $invalid (i32.gt_u (local.tee $in (i32.add (local.get $in) (local.get $length))) (local.get $inEnd)))
        (br_if $invalid (i32.gt_u (local.tee $stop (i32.add (local.get $out) (local.get $length))) (local.get $outEnd)))
        (loop $copy
          (v128.store (local.get $out) (v128.load (local.get $from)))
          (local.set $from (i32.add (local.get $from) (i32.const 16)))
          (br_if $copy (i32.lt_u (local.tee $out (i32.add (local.get $out) (i32.const 16))) (local.get $stop))))
        (local.set $out (local.get $stop))
        (if (i32.eq (local.get $in) (local.get $inEnd)) (then (return (local.get $out))))

        ;; A match.
        (local.set $distance (i32.load16_u (local.get $in)))
        (local.set $in (i32.add (local.get $in) (i32.const 2)))
        (br_if $invalid (i32.ge_u (i32.sub (local.get $distance) (i32.const 1)) (i32.sub (local.get $out) (local.get $floor))))
        (if (i32.eq (local.tee $length (i32.and (local.get $token) (i32.const 15))) (i32.const 15))
          (then (loop $longer
            (br_if $invalid (i32.ge_u (local.get $in) (local.get $inEnd)))
            (local.set $length (i32.add (local.get $length) (local.tee $more (i32.load8_u (local.get $in)))))
            (local.set $in (i32.add (local.get $in) (i32.const 1)))
            (br_if $longer (i32.eq (local.get $more) (i32.const 255))))))
        (local.set $stop (i32.add (local.get $out) (i32.add (local.get $length) (i32.const 4))))
        (br_if $invalid (i32.gt_u (local.get $stop) (local.get $outEnd)))
        (local.set $from (i32.sub (local.get $out) (local.get $distance)))
        (if (i32.ge_u (local.get $distance) (i32.const 16))
          (then (loop $copy
            (v128.store (local.get $out) (v128.load (local.get $from)))
            (v128.store offset=16 (local.get $out) (v128.load offset=16 (local.get $from)))
            (local.set $from (i32.add (local.get $from) (i32.const 32)))
            (br_if $copy (i32.lt_u (local.tee $out (i32.add (local.get $out) (i32.const 32))) (local.get $stop)))))
          ;; It overlaps what it writes.
          (else (loop $copy
            (i32.store8 (local.get $out) (i32.load8_u (local.get $from)))
            (local.set $from (i32.add (local.get $from) (i32.const 1)))
            (br_if $copy (i32.lt_u (local.tee $out (i32.add (local.get $out) (i32.const 1))) (local.get $stop))))))
        (local.set $out (local.get $stop))
        (br $sequence)))
    (i32.const -1))

  ;; Long division by x^209 + x^144 + x^54 + x^39 + x^14 + 1, in words of 16 bytes: each word of [in, end) is
  ;; written to $out with the earlier results that fall on it. The 209 words before $out are results, or zero.
  (func (export "divide") (param $in i32) (param $end i32) (param $out i32)
    (local.set $out (i32.sub (local.get $out) (i32.const 3344)))
    (loop $word
      (v128.store offset=3344 (local.get $out)
        (v128.xor
          (v128.xor
            (v128.xor (v128.load (local.get $in)) (v128.load (local.get $out)))
            (v128.xor (v128.load offset=224 (local.get $out)) (v128.load offset=624 (local.get $out))))
          (v128.xor (v128.load offset=864 (local.get $out)) (v128.load offset=2304 (local.get $out)))))
      (local.set $out (i32.add (local.get $out) (i32.const 16)))
      (br_if $word (i32.lt_u (local.tee $in (i32.add (local.get $in) (i32.const 16))) (local.get $end))))))
