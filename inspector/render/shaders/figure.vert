// The built-in figure. Each vertex works out the angles of its own limb, so a crowd needs no bones or uploads.
#include "vertex.glsl"

in vec3 position;
in vec4 colour;  // sRGB, and what multiplies it
in vec3 joint;   // limb, side, and how far below the elbow or knee

in vec4 place;
in vec4 motion;
in vec4 paint;
in vec4 state;

const float HIPS = 0.0, CHEST = 1.0, HEAD = 2.0, ARM = 3.0, LEG = 4.0, GUN = 5.0;
const float PONDER = 1.0, PHONE = 2.0, HANDS_UP = 3.0, SIT = 4.0, COWER = 5.0, BOUND = 6.0;
const float HIP = 0.44, KNEE = 0.24, ANKLE = 0.05, SHOULDER = 0.70, ELBOW = 0.56, NECK = 0.75;

float is(float value, float wanted) {
    return float(abs(value - wanted) < 0.5);
}

vec2 turn(vec2 point, vec2 pivot, float angle) {
    vec2 arm = point - pivot;
    return pivot + arm * cos(angle) + vec2(arm.y, -arm.x) * sin(angle);
}

// What the whole body is doing. Angles are radians; a positive pitch swings a hanging limb forward.
struct Pose {
    float guard, zombie;
    float cycle, walk, run, crouch;
    float wind_up, strike, aim, recoil;
    float fall, buckle, flinch;
    float gesture, gesturing, sit, kneel;
};

Pose read_pose() {
    Pose pose;
    pose.guard = is(state.w, 1.0) + is(state.w, 3.0);
    pose.zombie = is(state.w, 2.0);
    pose.gesture = floor(state.x / 8.0);
    pose.gesturing = smoothstep(0.0, 0.4, fract(state.x)) * float(pose.gesture > 0.5);
    pose.sit = pose.gesturing * is(pose.gesture, SIT);
    pose.kneel = pose.gesturing * float(pose.gesture > SIT + 0.5);
    float action = state.x - 8.0 * pose.gesture, upright = 1.0 - pose.sit - pose.kneel;
    float attacking = is(action, 3.0), falling = is(action, 4.0), time = clamp(motion.z, 0.0, 1.0);
    float drop = min(time / 0.7, 1.0);
    pose.fall = falling * (drop * drop - 0.07 * sin(PI * max(time - 0.7, 0.0) / 0.3));
    pose.buckle = falling * sin(PI * drop);
    pose.flinch = sin(0.75 * PI * clamp(paint.a, 0.0, 1.0)) * (1.0 - pose.fall);
    pose.cycle = 2.0 * PI * 4.0 * fract(state.w) * (1.0 - falling);
    pose.walk = smoothstep(0.05, 0.9, motion.w) * (1.0 - falling) * upright;
    pose.run = smoothstep(2.0, 4.2, motion.w) * (1.0 - falling) * upright;
    pose.crouch = clamp(state.y, 0.0, 1.0) * (1.0 - pose.fall) * upright + 0.3 * pose.buckle;
    float blow = smoothstep(0.3, 0.48, time), melee = attacking * (1.0 - pose.guard);
    pose.wind_up = melee * smoothstep(0.0, 0.28, time) * (1.0 - blow);
    pose.strike = melee * blow * (1.0 - smoothstep(0.6, 1.0, time));
    pose.aim = attacking * pose.guard * (1.0 - smoothstep(0.85, 1.0, time));
    pose.recoil = pose.aim * (1.0 - smoothstep(0.0, 0.3, time));
    return pose;
}

// The swing at the hip, the bend at the knee, the turn inwards and the spread sideways.
vec4 leg_angles(Pose pose, float side) {
    float stride = (0.5 + 0.35 * pose.run) * pose.walk * (1.0 - 0.5 * pose.crouch) * (1.0 - 0.15 * pose.zombie * side);
    float lift = max(cos(pose.cycle + 0.5) * side, 0.0) * (0.8 + 0.8 * pose.run) * pose.walk * (1.0 - 0.8 * pose.crouch);
    float swing = stride * sin(pose.cycle) * side + 0.3 * pose.run + 1.35 * pose.crouch + 0.3 * side * pose.strike;
    return vec4(swing, -lift - 0.35 * pose.run - 2.35 * pose.crouch, 0.0, 0.03 + 0.2 * pose.fall + 0.1 * pose.crouch)
         + pose.sit * vec4(1.45, -1.4, -0.1, 0.0) + pose.kneel * vec4(0.9, -2.42, -0.15, 0.0);
}

// How far a guard's rifle, and the arms that hold it, point down.
float rifle_pitch(Pose pose) {
    return -0.55 * (1.0 - pose.aim) + 0.14 * pose.recoil + 0.6 * pose.crouch;
}

vec4 gesture_angles(float gesture, float right, vec4 otherwise) {
    return is(gesture, PONDER) * mix(vec4(0.35, 1.25, 1.0, 0.0), vec4(0.75, 2.0, 0.8, 0.0), right)
         + is(gesture, PHONE) * mix(otherwise, vec4(1.25, 2.2, 0.2, 0.08), right)
         + is(gesture, HANDS_UP) * vec4(2.1, 0.95, -0.75, 0.0)
         + is(gesture, SIT) * vec4(0.3, 0.85, 0.4, 0.0)
         + is(gesture, COWER) * vec4(2.1, 1.35, 0.0, 0.14)
         + is(gesture, BOUND) * vec4(-0.55, 0.2, -0.9, -0.08);
}

vec4 arm_angles(Pose pose, float side) {
    float swing = -sin(pose.cycle) * side, right = float(side < 0.0);
    vec4 loose = vec4(swing * (0.03 + 0.45 * pose.walk + 0.45 * pose.run) + 0.7 * pose.crouch,
                      0.15 + 0.2 * pose.walk + 1.1 * pose.run + 0.7 * pose.crouch, 0.1 * pose.run, 0.1);
    loose = mix(loose, mix(vec4(0.7, 1.8, 0.3, 0.1), vec4(-0.7, 2.0, 0.0, 0.3), right), pose.wind_up);
    loose = mix(loose, mix(vec4(0.1, 2.0, 0.2, 0.1), vec4(1.8, 0.1, -0.2, 0.0), right), pose.strike);
    vec4 armed = mix(vec4(1.3, 0.2, 0.62, 0.0), vec4(0.62, 1.3, 0.6, 0.0), right);
    vec4 reaching = vec4(1.55 + 0.13 * swing + 0.12 * side * (state.z - 0.4), 0.12, 0.08, 0.0);
    reaching.x += 1.2 * pose.wind_up - 0.3 * pose.strike + 0.3 * pose.run + 0.5 * pose.crouch;
    vec4 angles = mix(mix(loose, armed, pose.guard), reaching, pose.zombie);
    angles = mix(angles, gesture_angles(pose.gesture, right, angles), pose.gesturing);
    return mix(angles, vec4(0.1 + 1.2 * pose.buckle, 0.15, 0.0, 1.0 + 0.5 * side * (state.z - 0.3)), pose.fall);
}

vec3 posed(vec3 point, Pose pose) {
    float limb = joint.x, side = joint.y;
    float leg = is(limb, LEG), arm = is(limb, ARM), head = is(limb, HEAD), gun = is(limb, GUN);
    float upper = 1.0 - leg - is(limb, HIPS), sway = sin(pose.cycle);
    float lean = 0.04 * pose.walk + 0.2 * pose.run + 0.62 * pose.crouch + 0.17 * pose.zombie * (1.0 - pose.fall)
               - 0.2 * pose.wind_up + 0.32 * pose.strike - 0.07 * pose.recoil - 0.24 * pose.flinch
               + pose.kneel * (0.12 + is(pose.gesture, COWER) * (0.62 + 0.015 * sin(24.0 * pose.cycle)));

    vec4 angles = leg * leg_angles(pose, side) + arm * arm_angles(pose, side);
    angles += head * vec4(0.7 * lean * (1.0 - 1.2 * pose.kneel) + 0.45 * pose.flinch, 0.0, 0.0, 0.0);
    float root = leg * HIP + (arm + gun) * SHOULDER + head * NECK, across = side * (leg * 0.056 + arm * 0.15);
    float glance = head * ((1.0 - pose.walk) * (1.0 - pose.aim) * (0.3 - 0.22 * pose.gesturing) * sway + pose.fall * (state.z - 0.5) * 1.6);
    float loll = head * pose.zombie * (0.6 * (state.z - 0.5) + 0.08 * sway);
    point.yz = turn(point.yz, vec2(ANKLE, 0.0), float(joint.z > 1.5) * (pose.crouch - 1.3 * pose.kneel));
    point.yz = turn(point.yz, vec2(mix(ELBOW, KNEE, leg), 0.0), angles.y * min(joint.z, 1.0));
    point.yz = turn(point.yz, vec2(root, 0.0), angles.x);
    point.xz = turn(point.xz, vec2(across, 0.0), -side * angles.z + glance);
    point.xy = turn(point.xy, vec2(across, root), -side * angles.w + loll);
    point.yz = turn(point.yz, vec2(SHOULDER, 0.0),
                    (arm + gun) * pose.guard * rifle_pitch(pose) * (1.0 - pose.fall) - 1.5 * gun * pose.fall);
    point.z += gun * (0.1 * pose.fall - 0.025 * pose.recoil);

    float twist = sway * (0.1 * pose.walk + 0.1 * pose.run) * (1.0 - 0.6 * pose.guard)
                + (1.0 - pose.zombie) * (0.5 * pose.strike - 0.5 * pose.wind_up) + 0.7 * (state.z - 0.5) * pose.flinch;
    point.xz = turn(point.xz, vec2(0.0), upper * twist);
    point.yz = turn(point.yz, vec2(HIP, 0.0), -upper * lean);
    point.y += upper * 0.005 * sin(2.0 * pose.cycle) * (1.0 - pose.walk);

    // The hips sink as the legs part or fold; in a run the body is highest between steps instead.
    float folded = 0.2 * (1.0 - cos(1.35 * pose.crouch)) + 0.19 * (1.0 - cos(pose.crouch));
    point.y += sway * sway * (0.045 * pose.run - 0.03 * pose.walk) * (1.0 - pose.crouch) - folded;
    point.y -= 0.2 * (1.0 - cos(1.45 * pose.sit)) + 0.275 * pose.kneel * (1.4 - 0.4 * pose.kneel) * pose.kneel;
    point.z += 0.08 * pose.strike - 0.06 * pose.crouch - 0.3 * pose.sit - 0.05 * pose.kneel;
    point.xy = turn(point.xy, vec2(0.0), cos(pose.cycle) * (0.012 + 0.05 * pose.zombie) * (1.0 - pose.fall));
    return point;
}

vec3 toppled(vec3 point, Pose pose) {
    point.yz = turn(point.yz, vec2(0.0), 0.5 * PI * pose.fall);
    return point + pose.fall * vec3(0.0, 0.075, 0.45);
}

vec3 painted(Pose pose) {
    float tone = fract(state.z * 7.0), shade = fract(state.z * 23.0);
    vec3 skin = mix(vec3(0.98, 0.80, 0.66), vec3(0.48, 0.32, 0.23), tone * tone);
    skin = mix(skin, mix(vec3(0.56, 0.70, 0.44), vec3(0.52, 0.62, 0.56), tone), pose.zombie);
    vec3 hair = mix(vec3(0.15, 0.12, 0.11), vec3(0.78, 0.54, 0.24), shade * shade * (1.0 - tone) * (1.0 - 0.6 * pose.zombie));
    float kind = colour.a, dye = fract(state.z * 11.0);
    vec3 cloth = dye < 0.4 ? vec3(0.27, 0.32, 0.43) : dye < 0.6 ? vec3(0.62, 0.55, 0.42) : dye < 0.8 ? vec3(0.2) : vec3(0.42, 0.28, 0.22);
    vec3 factor = is(kind, 1.0) * paint.rgb + is(kind, 2.0) * skin + is(kind, 5.0) * cloth
                + (is(kind, 3.0) + is(kind, 6.0) + is(kind, 7.0)) * hair + is(kind, 0.0) + is(kind, 4.0) + float(kind > 7.5);
    return to_linear(colour.rgb * factor);
}

// 0 for a part that this character does not have, which then shrinks to nothing.
float worn(Pose pose) {
    float style = fract(state.z * 17.0), kind = colour.a, held = float(pose.gesturing > 0.5);
    return float(kind < 5.5) + is(kind, 6.0) * float(style > 0.55) + is(kind, 7.0) * float(style > 0.35 && style < 0.55)
         + held * (is(kind, 8.0) * is(pose.gesture, PHONE) + is(kind, 9.0) * is(pose.gesture, BOUND));
}

void main() {
    Pose pose = read_pose();
#ifdef STIFF
    vec3 point = toppled(position * vec3(1.0, 1.0 - 0.36 * pose.crouch, 1.0), pose) * place.w;
#else
    vec3 point = toppled(posed(position, pose), pose) * place.w * worn(pose);
#endif
    vec2 facing = dot(motion.xy, motion.xy) > 1e-12 ? normalize(motion.xy) : vec2(0.0, 1.0);
    point.xz = point.x * vec2(facing.y, -facing.x) + point.z * facing;
    // A blow brightens the chest in its own colour, so that the figure keeps its shading.
    vec4 glow = vec4(0.0, 0.0, 0.0, 4.0 * (is(colour.a, 4.0) + is(colour.a, 8.0)) * (1.0 - pose.fall) + 0.5 * paint.a * is(joint.x, CHEST));
    emit(place.xyz + point, vec3(0.0), vec4(0.0), vec4(painted(pose), 1.0), glow);
    // Whoever stands below the cut is drawn whole.
    gl_ClipDistance[0] = 1.0;
}
