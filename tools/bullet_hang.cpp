// The benchmark's Hang in Bullet, at equal work. Usage: bullet_hang N SUBSTEPS FRAMES
// Prints ms a frame, and the peak mean strain.
#include <BulletSoftBody/btSoftBodyHelpers.h>
#include <BulletSoftBody/btSoftBodyRigidBodyCollisionConfiguration.h>
#include <BulletSoftBody/btSoftRigidDynamicsWorld.h>
#include <algorithm>
#include <btBulletDynamicsCommon.h>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

// In the order of their vertices, links explode. Each kind and parity is taken in turn.
static void add_links(btSoftBody *cloth, int n) {
    const int ways[6][2] = {{1, 0}, {0, 1}, {1, 1}, {-1, 1}, {2, 1}, {1, 2}}; // the last three bend
    btSoftBody::Material *soft = cloth->appendMaterial();
    soft->m_kLST = 0.1f;
    for (int colour = 0; colour < 12; colour++) {
        const int right = ways[colour / 2][0], down = ways[colour / 2][1];
        for (int v = 0; v < n * n; v++) {
            const int column = v % n + right, row = v / n + down;
            if (column >= 0 && column < n && row < n && (down == 1 ? row : column) % 2 == colour % 2) {
                cloth->appendLink(v, row * n + column, colour < 6 ? cloth->m_materials[0] : soft);
            }
        }
    }
}

static double mean_strain(const btSoftBody *cloth) {
    double sum = 0;
    int count = 0;
    for (int i = 0; i < cloth->m_links.size(); i++) {
        const btSoftBody::Link &link = cloth->m_links[i];
        if (link.m_material == cloth->m_materials[0]) {
            sum += std::fabs(link.m_n[0]->m_x.distance(link.m_n[1]->m_x) / link.m_rl - 1);
            count++;
        }
    }
    return sum / count;
}

int main(int argc, char **argv) {
    if (argc != 4) {
        return 2;
    }
    const int n = std::atoi(argv[1]), substeps = std::atoi(argv[2]), frames = std::atoi(argv[3]);
    btSoftBodyRigidBodyCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher(&configuration);
    btDbvtBroadphase broadphase;
    btSequentialImpulseConstraintSolver solver;
    btSoftRigidDynamicsWorld world(&dispatcher, &broadphase, &solver, &configuration);
    world.getWorldInfo().m_gravity = btVector3(0, -9.81f, 0);
    std::vector<btVector3> points;
    std::vector<btScalar> masses(n * n, 0.2f / (n * n));
    for (int v = 0; v < n * n; v++) {
        points.emplace_back(v % n / (n - 1.0f), 0, v / n / (n - 1.0f));
    }
    masses[0] = masses[n - 1] = 0;
    auto *cloth = new btSoftBody(&world.getWorldInfo(), n * n, points.data(), masses.data());
    add_links(cloth, n);
    cloth->m_cfg.piterations = 1;
    cloth->m_cfg.collisions = 0;
    world.addSoftBody(cloth);
    std::chrono::duration<double, std::milli> spent{0};
    double peak = 0;
    for (int frame = 0; frame < frames; frame++) {
        const auto start = std::chrono::steady_clock::now();
        for (int substep = 0; substep < substeps; substep++) {
            world.stepSimulation(1.0f / (60 * substeps), 0);
        }
        spent += std::chrono::steady_clock::now() - start;
        peak = std::max(peak, mean_strain(cloth));
    }
    std::printf("%g %g\n", spent.count() / frames, peak);
    world.removeSoftBody(cloth);
    delete cloth;
}
