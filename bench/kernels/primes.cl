// Trial division, in which the few lanes with a prime keep their wave going.
kernel void primes(global uint* is_prime) {
  uint n = get_global_id(0) + 2, prime = 1;
  for (uint d = 2; d * d <= n; d++) {
    if (n % d == 0) {
      prime = 0;
      break;
    }
  }
  is_prime[get_global_id(0)] = prime;
}
