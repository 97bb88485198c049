// A small ray tracer: glossy spheres on a chequered floor, under a low sun.

#define SPHERES 7
#define FLOOR SPHERES
#define SKY (-1)
#define SUN ((float3)(-0.666f, 0.555f, -0.499f))

// Centre and radius, then colour and reflectance.
constant float4 kShapes[SPHERES] = {
    (float4)(0.0f, 1.0f, 0.6f, 1.0f),    (float4)(-2.0f, 0.7f, 0.0f, 0.7f),
    (float4)(1.9f, 0.6f, -0.3f, 0.6f),   (float4)(-0.8f, 0.35f, -1.4f, 0.35f),
    (float4)(0.75f, 0.28f, -1.7f, 0.28f), (float4)(3.6f, 1.1f, 3.5f, 1.1f),
    (float4)(-3.4f, 0.9f, 4.0f, 0.9f)};
constant float4 kMaterials[SPHERES] = {
    (float4)(0.9f, 0.9f, 0.9f, 0.85f),  (float4)(0.9f, 0.06f, 0.05f, 0.08f),
    (float4)(0.03f, 0.25f, 0.9f, 0.1f), (float4)(1.0f, 0.6f, 0.03f, 0.1f),
    (float4)(0.05f, 0.7f, 0.25f, 0.1f), (float4)(0.5f, 0.1f, 0.8f, 0.2f),
    (float4)(0.02f, 0.6f, 0.65f, 0.2f)};

// Returns what the ray meets first, and writes how far away that is.
static int intersect(float3 origin, float3 direction, float* nearest) {
  int hit = direction.y < -1e-4f ? FLOOR : SKY;
  *nearest = hit == FLOOR ? -origin.y / direction.y : INFINITY;
  for (int i = 0; i < SPHERES; i++) {
    float3 offset = kShapes[i].xyz - origin;
    float along = dot(offset, direction);
    float inside = kShapes[i].w * kShapes[i].w - dot(offset, offset) + along * along;
    if (along <= 0 || inside <= 0) continue;
    float reach = along - sqrt(inside);
    if (reach < *nearest) {
      *nearest = reach;
      hit = i;
    }
  }
  return hit;
}

static float3 sky(float3 direction) {
  float height = clamp(direction.y * 2.5f, 0.0f, 1.0f);
  float glare = native_powr(fmax(dot(direction, SUN), 1e-3f), 150.0f);
  return mix((float3)(1.0f, 0.68f, 0.45f), (float3)(0.12f, 0.3f, 0.75f), sqrt(height)) + 14 * glare;
}

static float3 trace(float3 origin, float3 direction) {
  float3 colour = 0;
  float weight = 1;
  for (int bounce = 0; bounce < 5 && weight > 0.02f; bounce++) {
    float reach, unused;
    int hit = intersect(origin, direction, &reach);
    if (hit == SKY) return colour + weight * sky(direction);

    float3 point = origin + reach * direction, normal = (float3)(0, 1, 0);
    float tile = ((int)floor(point.x) + (int)floor(point.z)) & 1 ? 0.75f : 0.06f;
    float4 material = (float4)(tile, tile, tile, 0.15f);
    if (hit != FLOOR) {
      normal = (point - kShapes[hit].xyz) / kShapes[hit].w;
      material = kMaterials[hit];
    }
    origin = point + 1e-3f * normal;
    float sunlight = intersect(origin, SUN, &unused) == SKY ? fmax(dot(normal, SUN), 0.0f) : 0;
    float3 light = (float3)(0.12f, 0.15f, 0.22f) + sunlight * (float3)(1.15f, 1.0f, 0.85f);
    float grazing = 1 + dot(direction, normal);
    float mirror = mix(material.w, 1.0f, grazing * grazing * grazing * grazing * grazing);
    colour += weight * (1 - mirror) * material.xyz * light;
    weight *= mirror;
    direction -= 2 * dot(direction, normal) * normal;
  }
  return colour;
}

// Writes one RGBA pixel, the mean of four rays.
kernel void render(global uchar4* image) {
  int x = get_global_id(0), y = get_global_id(1);
  int width = get_global_size(0), height = get_global_size(1);
  float3 sum = 0;
  for (int ray = 0; ray < 4; ray++) {
    float u = (x + 0.5f * (ray & 1) - 0.5f * width) / height;
    float v = (0.5f * height - y - 0.5f * (ray >> 1)) / height;
    sum += trace((float3)(0, 1.7f, -6), fast_normalize((float3)(u, v - 0.22f, 1.45f)));
  }
  image[y * width + x] = convert_uchar4_sat((float4)(255 * sqrt(sum / 4), 255));
}
