// The Hang benchmark on Jolt Physics 5.5: a level square metre of n x n vertices, pinned at two corners, with
// a rigid stick on every triangle edge and a soft one across each inner edge.
//
// Usage: jolt_hang N SUBSTEPS THREADS work|quality FRAMES
// Prints the ms that stepping takes a frame, and the highest mean strain of any frame.
#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/Physics/SoftBody/SoftBodyCreationSettings.h>
#include <Jolt/Physics/SoftBody/SoftBodyMotionProperties.h>
#include <Jolt/RegisterTypes.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>

using namespace JPH;
using Settings = SoftBodySharedSettings;

namespace {

constexpr float FRAME_SECONDS = 1.0f / 60;
constexpr float DENSITY = 0.2f; // kg/m^2

struct OneLayer final : BroadPhaseLayerInterface {
    uint GetNumBroadPhaseLayers() const override {
        return 1;
    }
    BroadPhaseLayer GetBroadPhaseLayer(ObjectLayer) const override {
        return BroadPhaseLayer(0);
    }
};

// The compliance at which one pass removes `share` of the error between two inner vertices.
float compliance_for(float share, int n, int substeps) {
    const float h = FRAME_SECONDS / float(substeps), inverse_mass = float((n - 1) * (n - 1)) / DENSITY;
    return 2 * inverse_mass * h * h * (1 - share) / share;
}

void add_vertices(Settings &sheet, int n) {
    for (int row = 0; row < n; row++) {
        for (int column = 0; column < n; column++) {
            const Float3 position(float(column) / float(n - 1) - 0.5f, 0, float(row) / float(n - 1) - 0.5f);
            const bool pinned = row == 0 && (column == 0 || column == n - 1);
            sheet.mVertices.emplace_back(position, Float3(0, 0, 0),
                                         pinned ? 0 : float((n - 1) * (n - 1)) / DENSITY);
        }
    }
}

void add_sticks(Settings &sheet, int n, int right, int down, float compliance) {
    for (int row = 0; row + down < n; row++) {
        for (int column = std::max(0, -right); column < n - std::max(0, right); column++) {
            sheet.mEdgeConstraints.emplace_back(row * n + column, (row + down) * n + column + right,
                                                compliance);
        }
    }
}

// For equal quality Jolt gets tethers, and edges that remove 80% a pass: fully rigid, they jitter.
Ref<Settings> make_sheet(int n, int substeps, bool for_quality, Array<Settings::Edge> &edges) {
    Ref<Settings> sheet = new Settings;
    add_vertices(*sheet, n);
    const float rigid = for_quality ? compliance_for(0.8f, n, substeps) : 0;
    add_sticks(*sheet, n, 1, 0, rigid);
    add_sticks(*sheet, n, 0, 1, rigid);
    add_sticks(*sheet, n, 1, 1, rigid);
    sheet->CalculateEdgeLengths();
    edges = sheet->mEdgeConstraints;
    const float soft = compliance_for(0.1f, n, 20);
    add_sticks(*sheet, n, -1, 1, soft);
    add_sticks(*sheet, n, 2, 1, soft);
    add_sticks(*sheet, n, 1, 2, soft);
    sheet->CalculateEdgeLengths();
    for (int v = 1; for_quality && v < n * n; v++) {
        if (v != n - 1) {
            sheet->mLRAConstraints.emplace_back(v % n < n / 2 ? 0 : n - 1, v, 0.0f);
        }
    }
    sheet->CalculateLRALengths();
    sheet->Optimize();
    return sheet;
}

double mean_strain(const Body &body, const Array<Settings::Edge> &edges) {
    const auto &vertices =
        static_cast<const SoftBodyMotionProperties *>(body.GetMotionProperties())->GetVertices();
    double sum = 0;
    for (const Settings::Edge &edge : edges) {
        const float length =
            (vertices[edge.mVertex[0]].mPosition - vertices[edge.mVertex[1]].mPosition).Length();
        sum += std::abs(length / edge.mRestLength - 1);
    }
    return sum / double(edges.size());
}

} // namespace

int main(int argc, char **argv) {
    if (argc != 6) {
        std::fputs("usage: jolt_hang N SUBSTEPS THREADS work|quality FRAMES\n", stderr);
        return 2;
    }
    const int n = std::atoi(argv[1]), substeps = std::atoi(argv[2]), threads = std::atoi(argv[3]);
    const int frames = std::atoi(argv[5]);
    RegisterDefaultAllocator();
    Factory::sInstance = new Factory;
    RegisterTypes();
    TempAllocatorMalloc allocator;
    JobSystemThreadPool jobs(cMaxPhysicsJobs, cMaxPhysicsBarriers, threads - 1);
    const OneLayer layers;
    const ObjectVsBroadPhaseLayerFilter any_broad_phase;
    const ObjectLayerPairFilter any_pair;
    PhysicsSystem system;
    system.Init(16, 0, 16, 16, layers, any_broad_phase, any_pair);

    Array<Settings::Edge> edges;
    SoftBodyCreationSettings creation(make_sheet(n, substeps, std::strcmp(argv[4], "quality") == 0, edges),
                                      RVec3::sZero(), Quat::sIdentity(), 0);
    creation.mNumIterations = uint32(substeps);
    creation.mLinearDamping = 0;
    creation.mUpdatePosition = false;
    creation.mAllowSleeping = false;
    const Body *body = system.GetBodyInterface().CreateSoftBody(creation);
    system.GetBodyInterface().AddBody(body->GetID(), EActivation::Activate);

    std::chrono::duration<double, std::milli> stepping{0};
    double worst_strain = 0;
    for (int frame = 0; frame < frames; frame++) {
        const auto start = std::chrono::steady_clock::now();
        system.Update(FRAME_SECONDS, 1, &allocator, &jobs);
        stepping += std::chrono::steady_clock::now() - start;
        worst_strain = std::max(worst_strain, mean_strain(*body, edges));
    }
    std::printf("%.4f %.6f\n", stepping.count() / frames, worst_strain);
    return 0;
}
